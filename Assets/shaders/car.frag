// Adds what varies too quickly to be worked out at the vertices: textures, the sharp reflection, and the edges of
// shadows. It writes levels of the picture, with premultiplied alpha. car.vert describes the inputs.

#ifdef PER_PIXEL
in vec3 place;
in Surface given;
#else
in mat3 shaded;
#ifdef COLOR_MAP
in mat3 byTexel;
#endif
#ifdef TRANSLUCENT
in float through;
#endif
in vec4 reflected;
#endif
in vec3 underSun;
#ifdef MAPPED
in vec4 colorAndNormalUV, roughnessAndOcclusionUV;
uniform sampler2D colorMap, normalMap, roughnessMap, occlusionMap, transmissionMap;
// The normal map's scale, the occlusion map's strength, and the least alpha that is not a hole.
uniform vec3 mapFactors;
uniform vec3 harmonics[9];
#endif
#ifdef COLOR_MAP
in float repaints;
uniform vec3 bodywork;
uniform vec4 paint;
#endif

uniform sampler2D surroundings;
// The sun's apparent radius, in radians.
uniform float sunRadius;

out vec4 result;

// The least radius of the sun's reflection, in radians. No real panel is smoother, and a lens spreads a glint too.
const float narrowest = 0.025;
// The sky is very bright around the sun, where a camera sees only white. This is the square of that aureole's radius in
// radians, and its light as a share of the sun's.
const float aureoleWidth = 0.07, aureoleShare = 0.15;
// A surface that lets less than this share of the light through is drawn with the opaque ones.
const float leastThrough = 0.03;

#ifdef NORMAL_MAP
// Tilts the normal as the map says. The map's axes are found from how its coordinates change across the screen.
vec3 bumped(vec3 normal) {
    vec2 uv = colorAndNormalUV.zw, alongX = dFdx(uv), alongY = dFdy(uv);
    vec3 pastY = cross(dFdy(place), normal), pastX = cross(normal, dFdx(place));
    float hand = dot(pastY, dFdx(place)) < 0.0 ? -1.0 : 1.0;
    vec3 right = pastY * alongX.x + pastX * alongY.x, down = pastY * alongX.y + pastX * alongY.y;
    vec3 tilt = texture(normalMap, uv).xyz * 2.0 - 1.0;
    vec3 aside = tilt.x * right * inversesqrt(dot(right, right) + 1e-30) -
                 tilt.y * down * inversesqrt(dot(down, down) + 1e-30);
    return normalize(aside * (hand * mapFactors.x) + normal * max(tilt.z, 0.01));
}
#endif

#ifdef COLOR_MAP
// A texel is bodywork when it is a lighter or darker shade of that colour. It keeps its shading.
vec3 repainted(vec3 texel) {
    float darkening = (dot(texel, vec3(1.0)) + 0.01) / (dot(bodywork, vec3(1.0)) + 0.01);
    float offHue = length(texel / darkening - bodywork) / (length(bodywork) + 0.03);
    float inRange = clamp(min(6.0 * darkening - 1.2, 5.0 - 1.5 * darkening), 0.0, 1.0);
    float likeness = clamp(2.0 - 8.0 * offHue, 0.0, 1.0) * inRange;
    return mix(texel, paint.rgb * min(darkening, 1.2), likeness * repaints);
}
#endif

#ifdef TRANSLUCENT
// The picture is blended in levels, which are not proportional to light. So the pane's colour and alpha are chosen to
// give exactly the right level over a dark interior and over a bright street. `own` is the radiance that the pane adds.
vec4 pane(vec3 own, float passed) {
    const float dark = 0.01, bright = 0.5;
    vec3 overDark = levelOf(own + passed * dark), others = levelOf(vec3(dark, own.g + passed * bright, bright));
    float kept = clamp((others.g - overDark.g) / max(others.b - others.r, 1e-4), 0.0, 1.0);
    vec3 level = max(overDark - kept * others.r, 0.0);
    return vec4(level, max(1.0 - kept, max(level.r, max(level.g, level.b))));
}
#endif

#ifdef PER_PIXEL
// Returns the surface as its maps change it. `texel` is the colour map's.
Surface mapped(vec4 texel) {
    Surface s = given;
    s.normal = normalize(s.normal);
    s.base.rgb *= texel.rgb;
#ifdef BLENDS_ALPHA
    s.base.a *= texel.a;
#endif
#ifdef NORMAL_MAP
    vec3 tilted = bumped(s.normal), change = mat3(harmonics[1], harmonics[2], harmonics[3]) * (tilted - s.normal);
    s.ambient.rgb = max(s.ambient.rgb + change * s.ambient.a, 0.0);
    s.normal = tilted;
#endif
#ifdef ROUGHNESS_MAP
    s.finish.xy *= texture(roughnessMap, roughnessAndOcclusionUV.xy).gb;
#endif
#ifdef OCCLUSION_MAP
    s.ambient *= mix(1.0, texture(occlusionMap, roughnessAndOcclusionUV.zw).r, mapFactors.y);
#endif
#ifdef TRANSMISSION_MAP
    s.finish.w *= texture(transmissionMap, colorAndNormalUV.xy).r;
#endif
    return s;
}
#endif

// The picture of the surroundings is coarse, and alone it makes paint look matt. So a ray is nudged by up to one of its
// cells, in a pattern that is fixed in the world. That turns a blurred skyline into a crisp, ragged one, and changes
// nothing where the surroundings are even. `turn` is the square of the ray's change over a sample.
vec3 ragged(vec3 ray, float turn) {
    const float nudge = 0.08, finestTurn = 0.01;
    vec3 broad = abs(fract(ray.yzx * 2.3 + ray.zxy * 1.1) - 0.5);
    vec3 fine = abs(fract(ray.yxx * 5.9 + ray.xzy * 3.7 + broad.zxy * 2.0) - 0.5);
    return ray + (smoothstep(0.15, 0.35, fine) - 0.5) * (2.0 * nudge * max(1.0 - turn / finestTurn, 0.0));
}

void main() {
    vec4 texel = vec4(1.0);
#ifdef COLOR_MAP
    texel = texture(colorMap, colorAndNormalUV.xy);
    texel.rgb = repainted(texel.rgb);
#endif
#ifdef PER_PIXEL
    Surface s = mapped(texel);
    vec3 view = normalize(place), ray = reflect(view, s.normal);
    float through, toSun = dot(s.normal, sun);
    mat3 parts = shade(s, view, through);
#else
    vec3 ray = normalize(reflected.xyz);
    float toSun = reflected.w;
    mat3 parts = shaded;
#ifdef COLOR_MAP
    parts += matrixCompMult(byTexel, mat3(texel.rgb, texel.rgb, texel.rgb));
#endif
#endif

    // The sun's reflection is a narrow lobe that holds all of its light. Where the ray turns quickly, it is widened to
    // cover a few samples, or else it would sparkle.
    vec3 turnX = dFdx(ray), turnY = dFdy(ray), offSun = ray - sun;
    float turn = min(dot(turnX, turnX) + dot(turnY, turnY), 0.1);
    float width = narrowest * narrowest + sunRadius * sunRadius + turn;
    vec2 widths = vec2(width, width + aureoleWidth), roots = dot(offSun, offSun) + widths;

    vec4 cell = textureLod(shadowMap, underSun.xy, 0.0);
    float inSun = cell.g * clamp(1.4 + 24.0 * (underSun.z - cell.r), 0.0, 1.0);
    float glint = inSun * 2.0 * dot(widths * widths / (roots * roots * roots), vec2(1.0, aureoleShare));
    vec3 mirrored = radianceAround(surroundings, ragged(ray, turn)) + sunlight * glint;
    vec3 radiance = parts[0] + parts[1] * (max(toSun, 0.0) * inSun) + parts[2] * mirrored;

#ifdef HOLES
    if (texel.a < mapFactors.z) discard;
#endif
#if defined(MARKED_GLASS) && defined(TRANSLUCENT)
    if (clearness(s) < leastThrough) discard;
#elif defined(MARKED_GLASS)
    if (clearness(s) >= leastThrough) discard;
#endif
#ifdef TRANSLUCENT
    result = pane(radiance, through);
#else
    result = vec4(levelOf(radiance), 1.0) * fade;
#endif
}
