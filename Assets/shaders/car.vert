// Places a car, and works out the light that varies slowly over a panel. Directions are in the world's axes: east,
// north and up.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;    // sRGB and opacity
layout(location = 3) in vec4 surface;  // roughness, metal, clear coat and transmission
layout(location = 4) in vec4 marks;    // the openness of the front and of the back, the glow, and the role
#ifdef MAPPED
layout(location = 5) in vec4 firstUVs;
layout(location = 6) in vec4 secondUVs;
out vec4 colorAndNormalUV, roughnessAndOcclusionUV;
#endif

// `modelFromPart` turns a wheel.
uniform mat4 worldFromModel, modelFromPart;
// The road's z in the model, the model's height, and the side of a cell of the shadow map. All are in metres.
uniform vec3 road;
// How far a ray of sunlight moves along the model's x and y for each metre that it falls.
uniform vec2 slope;
// Blurred copies of the shadow map and of the surroundings.
uniform sampler2D blurredShadowMap, blurredSurroundings;
uniform vec3 harmonics[9];
// The paint's colour in linear light. Alpha is 1 when the bodywork is to be repainted.
uniform vec4 paint;
// The bodywork's own colour, in linear light.
uniform vec3 bodywork;
// The radiance that a surface of each `Mesh.Role` emits. Alpha is a further share of its own colour.
uniform vec4 lamps[6];
// 1 when the backs of triangles can be seen.
uniform float showsBacks;

#ifdef PER_PIXEL
out vec3 place;
out Surface given;
#else
// What `shade` returns. With a colour map it is for a black texel, and `byTexel` is what a white one adds.
out mat3 shaded;
#ifdef COLOR_MAP
out mat3 byTexel;
#endif
#ifdef TRANSLUCENT
out float through;
#endif
// The reflected ray, and the cosine of the angle to the sun.
out vec4 reflected;
#endif
// Where in the shadow map the point's shadow falls, and the point's share of the car's height.
out vec3 underSun;
#ifdef COLOR_MAP
out float repaints;
#endif
invariant gl_Position;

const int bodyworkRole = 1;
// Dust dulls a car from this share of its height down to the road, where it covers this share of the surface.
const float dustLine = 0.42, thickestDust = 0.4;
const vec3 dustColor = vec3(0.075, 0.066, 0.055);

vec3 decode(vec3 srgb) { return srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125); }

vec3 ambientFacing(vec3 n) {
    return max(harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z + harmonics[4] * n.x * n.y +
                   harmonics[5] * n.y * n.z + harmonics[6] * n.x * n.z + harmonics[7] * (n.x * n.x - n.y * n.y) +
                   harmonics[8] * (3.0 * n.z * n.z - 1.0),
               0.0);
}

// Returns the share of its light that the road loses to the car, at a place in the model's x and y.
float roadLoss(vec2 spot) {
    vec4 cell = textureLod(blurredShadowMap, spot * mapFromModel.xy + mapFromModel.zw, 0.0);
    return 1.0 - (dot(lightWithCar(cell), luminance) + 1e-6) / (dot(lightWithoutCar(cell), luminance) + 1e-6);
}

void main() {
    vec3 inModel = (modelFromPart * vec4(position, 1.0)).xyz, outward = mat3(modelFromPart) * normal;
    vec3 inWorld = (worldFromModel * vec4(inModel, 1.0)).xyz, view = normalize(inWorld);
    gl_Position = project(inWorld);

    vec3 facing = normalize(mat3(worldFromModel) * outward + 1e-9);
    float open = marks.x;
    if (showsBacks * dot(facing, view) > 0.25) {
        facing = -facing;
        outward = -outward;
        open = marks.y;
    }

    int role = int(marks.w * 255.0 + 0.5);
    float repaint = role == bodyworkRole ? paint.a : 0.0, height = road.x - inModel.z;
    vec4 base = vec4(decode(color.rgb), color.a), finish = surface;
#ifdef MAPPED
    colorAndNormalUV = firstUVs;
    roughnessAndOcclusionUV = secondUVs;
#endif
#ifdef COLOR_MAP
    repaints = repaint;
#else
    // Darker bodywork, such as a seam, stays darker.
    float darkening = (dot(base.rgb, vec3(1.0)) + 0.01) / (dot(bodywork, vec3(1.0)) + 0.01);
    base.rgb = mix(base.rgb, paint.rgb * min(1.05 * darkening, 1.0), repaint);
    float dust = role == bodyworkRole ? thickestDust * (1.0 - smoothstep(0.0, dustLine, height / road.y)) : 0.0;
    base.rgb = mix(base.rgb, dustColor, dust);
    finish.z *= 1.0 - dust;
#endif

    // A panel gets much of its light from the road, which the car itself shades. An upright panel gets a third of that
    // from around each of these distances, which are multiples of its height over the road.
    vec2 reach = outward.xy * height;
    float loss = (roadLoss(inModel.xy + 0.17 * reach) + roadLoss(inModel.xy + 0.58 * reach) +
                  roadLoss(inModel.xy + 1.5 * reach)) / 3.0;
    vec3 fromRoad = ambientFacing(vec3(0.0, 0.0, -1.0)) * (0.5 - 0.5 * facing.z), whole = ambientFacing(facing);
    // What blocks the light also throws some of it back, and more so if it is pale.
    vec3 reached = open / (1.0 - 0.5 * (1.0 - open) * base.rgb);
    Surface s = Surface(facing, base, finish,
                        vec4((whole - min(fromRoad, whole) * loss) * reached, smoothstep(0.1, 0.95, open)),
                        vec4(radianceAround(blurredSurroundings, reflect(view, facing)), loss),
                        lamps[role] + vec4(0.0, 0.0, 0.0, marks.z));
#ifdef PER_PIXEL
    place = inWorld;
    given = s;
#else
#ifndef TRANSLUCENT
    float through;
#endif
    reflected = vec4(reflect(view, facing), dot(facing, sun));
    shaded = shade(s, view, through);
#ifdef COLOR_MAP
    mat3 white = shaded;
    float unused;
    s.base.rgb = vec3(0.0);
    shaded = shade(s, view, unused);
    byTexel = white - shaded;
#endif
#endif

    // The point is lifted off its surface, which would otherwise shade itself.
    vec3 lifted = inModel + outward * (1.5 * road.z);
    float rise = road.x - lifted.z;
    underSun = vec3((lifted.xy + slope * rise) * mapFromModel.xy + mapFromModel.zw, rise / road.y);
}
