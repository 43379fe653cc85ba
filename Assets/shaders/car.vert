// Lights a car in the world's axes (east, north, up), in linear light. Values that vary slowly over a panel are
// computed here, because on a software renderer the same work costs twenty times as much in the fragment shader.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;   // sRGB and opacity
layout(location = 4) in vec4 finish;  // gloss, metal, glow, bodywork

uniform mat4 worldFromModel;
// x is the road's height in the world, and y is 1 divided by the car's height.
uniform vec2 road;
// The paint colour in linear light. Alpha is 1 when the bodywork is to be repainted.
uniform vec4 paint;
// The bodywork's own colour, in linear light.
uniform vec3 bodywork;
uniform vec3 sun, direct, ambient;
// 1 when the backs of triangles can be seen.
uniform float showsBacks;

out vec3 matt;
out vec4 mirror;  // the reflected ray, and the fraction of the light that is reflected
#ifdef TRANSLUCENT
out float opacity;
#endif
#ifdef TEXTURED
out vec3 place;  // texture coordinates, and whether to repaint
#endif
invariant gl_Position;

vec3 decode(vec3 srgb) { return srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125); }

void main() {
    vec3 world = (worldFromModel * vec4(position, 1.0)).xyz;
    gl_Position = project(world);

    vec3 view = normalize(world);
    vec3 facing = normalize(mat3(worldFromModel) * normal + 1e-9);
    if (showsBacks * dot(facing, view) > 0.25) facing = -facing;
    float gloss = finish.x, metal = finish.y, glow = finish.z, repaint = finish.w * paint.a;

    vec3 albedo = decode(color.rgb);
#ifdef TEXTURED
    place = vec3(uv, repaint);
#else
    // Darker bodywork, such as a seam, stays darker.
    float shade = (dot(albedo, vec3(1.0)) + 0.01) / (dot(bodywork, vec3(1.0)) + 0.01);
    albedo = mix(albedo, paint.rgb * clamp(1.05 * shade, 0.4, 1.0), repaint);
#endif
#ifdef TRANSLUCENT
    opacity = color.a;
#endif

    // The car and the road block part of the sky's light from the lower parts of the body.
    float openness = mix(0.5, 1.0, smoothstep(0.0, 0.55, (world.z - road.x) * road.y));
    vec3 light = ambient * (0.66 + 0.34 * facing.z) * openness + direct * max(dot(facing, sun), 0.0);
    // Under a clear coat, paint darkens as the surface turns away from the camera.
    float grazing = 1.0 - abs(dot(facing, view));
    matt = albedo * max(light * (1.0 - 0.45 * metal) * (1.0 - 0.4 * gloss * grazing), vec3(0.9 * glow));

    // Schlick's Fresnel term, reduced at the rim, where real surroundings are darker than open sky.
    float fresnel = 0.05 + 0.3 * pow(grazing, 4.0);
    mirror = vec4(reflect(view, facing), gloss * openness * mix(fresnel, 0.5 * albedo.g, metal));
}
