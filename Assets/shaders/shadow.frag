// Darkens the footage by the ratio of the road's levels with the car and without it. Road that is in real shade has no
// sunlight to lose, so it is not darkened twice.

in vec2 inMap, inSeenMap;

// The share of the sun that the footage shows on the road.
uniform sampler2D seenSunMap;
// The power to which the ratio is raised. 1 is a physical shadow.
uniform float strength;

out vec4 result;

void main() {
    vec4 cell = textureLod(shadowMap, inMap, 0.0);
    cell.g = textureLod(seenSunMap, inSeenMap, 0.0).r;
    vec3 before = levelOf(lightWithoutCar(cell));
    vec3 kept = (levelOf(lightWithCar(cell)) + 1e-4) / (before + 1e-4);
#ifdef ADJUSTED
    kept = pow(kept, vec3(strength));
#endif
    // One alpha darkens all three channels alike. What the others keep beyond the darkest is added back as a colour.
    float least = min(kept.r, min(kept.g, kept.b));
    result = vec4((kept - least) * before, 1.0 - least) * fade;
}
