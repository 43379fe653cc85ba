// Adds a glossy surface's reflections of the sun and of the footage or a generic street. Writes premultiplied sRGB.

in vec3 matt;
in vec4 mirror;
#ifdef TRANSLUCENT
in float opacity;
#endif
#ifdef TEXTURED
in vec3 place;
uniform sampler2D image;
uniform vec3 bodywork;
uniform vec4 paint;
#endif

#ifdef MIRRORS_FOOTAGE
uniform sampler2D surroundings;
// xy is the camera's right direction (east, north). z is the horizon's position, as a fraction of the picture's height.
uniform vec3 outlook;
#endif

uniform vec3 sun, direct, ambient;
uniform float fade;

out vec4 result;

void main() {
    vec3 color = matt;
    float alpha = fade;
#ifdef TRANSLUCENT
    alpha *= opacity;
#endif
#ifdef TEXTURED
    vec4 texel = texture(image, place.xy);
#ifdef HOLES
    if (texel.a < 0.4) discard;
#endif
    // A texel is bodywork when it is a lighter or darker shade of that colour. It keeps its shading.
    float shade = (dot(texel.rgb, vec3(1.0)) + 0.01) / (dot(bodywork, vec3(1.0)) + 0.01);
    float offHue = length(texel.rgb / shade - bodywork) / (length(bodywork) + 0.03);
    float likeness = clamp(2.0 - 8.0 * offHue, 0.0, 1.0) * clamp(min(6.0 * shade - 1.2, 5.0 - 1.5 * shade), 0.0, 1.0);
    color *= mix(texel.rgb, paint.rgb * min(shade, 1.3), likeness * place.z);
#endif

    vec3 ray = normalize(mirror.xyz);
#ifdef MIRRORS_FOOTAGE
    // The footage shows only the view ahead, so it is also used for reflections from behind.
    vec3 seen = texture(surroundings, vec2(0.5 + 0.5 * dot(ray.xy, outlook.xy), outlook.z - 0.9 * ray.z)).rgb;
    seen *= seen;
    // Brighten the footage, because the real sky is brighter than a camera records. Upward rays fade to open sky.
    vec3 around = mix(seen * (1.6 + 2.4 * seen.g), ambient * vec3(1.5, 1.8, 2.3), 0.7 * smoothstep(0.25, 0.8, ray.z));
#else
    float wave = 0.25 + 0.06 * sin(4.0 * ray.x + 3.0 * ray.y);
    float open = clamp((ray.z - 0.3 * wave) * 10.0, 0.0, 1.0);
    float low = 1.0 - 0.9 * ray.z;
    float cloud = smoothstep(0.2, 0.4, wave);
    float sky = 0.35 + 2.6 * low * low + 1.1 * cloud;
    vec3 around = ambient * vec3(0.8, 1.0, 1.3) * mix(0.35 - 0.5 * ray.z, sky, open);
#endif
    float glint = max(dot(ray, sun) * 12.0 - 11.0, 0.0);
    glint *= glint;
    glint *= glint;
    color += mirror.w * (around + direct * (16.0 * glint));

    // This is a cheap approximation of the sRGB curve. It is accurate to 0.01 except in the deepest shadows.
    vec3 root = sqrt(clamp(color, 0.0, 1.0));
    result = vec4(root * (1.138 - 0.138 * root), 1.0) * alpha;
}
