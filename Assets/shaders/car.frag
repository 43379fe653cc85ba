// The cars' one material, which is the model of Filament and glTF: a base of some metal and roughness, under a clear
// coat. It writes levels of the picture, with premultiplied alpha. car.vert describes the inputs.

in vec3 place, facing, underSun;
in vec4 base, finish, ambient, blurred, emitted;
#ifdef MAPPED
in vec4 colorAndNormalUV, roughnessAndOcclusionUV;
uniform sampler2D colorMap, normalMap, roughnessMap, occlusionMap, transmissionMap;
// The normal map's scale, the occlusion map's strength, the least alpha that is not a hole, and 1 if alpha is opacity.
uniform vec4 mapFactors;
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

// Paint, glass and plastic reflect this share of the light that meets them squarely.
const float plainReflectance = 0.04;
// The width of the narrowest highlight, as GGX's alpha. No real panel is smoother, and a lens spreads a glint too.
const float narrowest = 0.02;
// A surface that lets less than this share of the light through is drawn with the opaque ones.
const float leastThrough = 0.03;

// The GGX distribution of microfacets, times pi. `width` is the square of its alpha.
float facets(float cosine, float width) {
    float root = cosine * cosine * (width - 1.0) + 1.0;
    return width / (root * root);
}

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
    float shade = (dot(texel, vec3(1.0)) + 0.01) / (dot(bodywork, vec3(1.0)) + 0.01);
    float offHue = length(texel / shade - bodywork) / (length(bodywork) + 0.03);
    float likeness = clamp(2.0 - 8.0 * offHue, 0.0, 1.0) * clamp(min(6.0 * shade - 1.2, 5.0 - 1.5 * shade), 0.0, 1.0);
    return mix(texel, paint.rgb * min(shade, 1.2), likeness * repaints);
}
#endif

#ifdef TRANSLUCENT
// The picture is blended in levels, which are not proportional to light. So the pane's colour and alpha are chosen to
// give exactly the right level over a dark interior and over a bright street. `own` is the radiance that the pane adds.
vec4 pane(vec3 own, float through) {
    const float dark = 0.01, bright = 0.5;
    vec3 overDark = levelOf(own + through * dark);
    vec3 alone = levelOf(vec3(dark)), span = levelOf(vec3(bright)) - alone;
    float kept = dot(levelOf(own + through * bright) - overDark, luminance) / max(dot(span, luminance), 1e-4);
    vec3 level = max(overDark - kept * alone, 0.0);
    return vec4(level, max(1.0 - kept, max(level.r, max(level.g, level.b))));
}
#endif

void main() {
    vec3 color = base.rgb, soft = ambient.rgb;
    float opacity = base.a, roughness = finish.x, metal = finish.y, coat = finish.z, transmission = finish.w;
    float clear = ambient.a;
    vec3 view = normalize(place), smoothNormal = normalize(facing), normal = smoothNormal;
#ifdef NORMAL_MAP
    normal = bumped(smoothNormal);
    soft = max(soft + mat3(harmonics[1], harmonics[2], harmonics[3]) * (normal - smoothNormal) * clear, 0.0);
#endif
#ifdef ROUGHNESS_MAP
    vec4 factors = texture(roughnessMap, roughnessAndOcclusionUV.xy);
    roughness *= factors.g;
    metal *= factors.b;
#endif
#ifdef OCCLUSION_MAP
    float open = mix(1.0, texture(occlusionMap, roughnessAndOcclusionUV.zw).r, mapFactors.y);
    soft *= open;
    clear *= open;
#endif
#ifdef TRANSMISSION_MAP
    transmission *= texture(transmissionMap, colorAndNormalUV.xy).r;
#endif
#ifdef COLOR_MAP
    vec4 texel = texture(colorMap, colorAndNormalUV.xy);
    color *= repainted(texel.rgb);
    opacity *= mix(1.0, texel.a, mapFactors.w);
#endif
    // Where the normal changes within a sample, a highlight is widened to match, or else it would sparkle.
    vec3 turnX = dFdx(smoothNormal), turnY = dFdy(smoothNormal);
    float spread = narrowest * narrowest + 0.25 * sunRadius * sunRadius +
                   min(0.25 * (dot(turnX, turnX) + dot(turnY, turnY)), 0.1);

    // Glass lets the grey part of its colour through. The rest is scattered, so that a red lens looks red.
    float grey = min(color.r, min(color.g, color.b));
    vec3 matt = (color - transmission * 0.5 * (color + grey)) * ((1.0 - metal) * opacity);
    float through = 1.0 - opacity + opacity * transmission * (1.0 - metal) * 0.5 * (grey + dot(color, luminance));
#ifdef HOLES
    if (texel.a < mapFactors.z || opacity < 0.02) discard;
#endif
#if defined(MARKED_GLASS) && defined(TRANSLUCENT)
    if (through < leastThrough) discard;
#elif defined(MARKED_GLASS)
    if (through >= leastThrough) discard;
#endif

    // Schlick's Fresnel terms. Under a coat, a base that is not metal has nearly the coat's index, and reflects nothing.
    float toView = min(abs(dot(normal, view)), 1.0), edge = 1.0 - toView, rim = edge * edge * edge * edge * edge;
    float byCoat = coat * mix(plainReflectance, 1.0, rim);
    vec3 squarely = mix(vec3(plainReflectance * (1.0 - coat)), color, metal);
    vec3 byBase = mix(squarely, max(squarely, (1.0 - roughness) * (1.0 - coat)), rim);
#ifdef TRANSLUCENT
    // A pane has two faces, and both reflect.
    byBase = 2.0 * byBase / (1.0 + byBase);
#endif

    vec3 ray = reflect(view, normal);
    float seen = clear * (1.0 - blurred.a * clamp(-3.0 * ray.z, 0.0, 1.0));
    vec3 sharp = radianceAround(surroundings, ray);
    vec3 mirrored = mix(mix(sharp, blurred.rgb, smoothstep(0.08, 0.35, roughness)) * seen, soft,
                        smoothstep(0.35, 0.9, roughness));

    vec4 cell = textureLod(shadowMap, underSun.xy, 0.0);
    float toSun = max(dot(normal, sun), 0.0);
    vec3 direct = sunlight * (toSun * cell.g * clamp(1.4 + 24.0 * (underSun.z - cell.r), 0.0, 1.0));
    vec3 halfway = normalize(sun - view);
    float toHalfway = dot(normal, halfway), turn = max(dot(sun, halfway), 0.05), low = 1.0 - turn;
    float sunRim = low * low * low * low * low, alpha = roughness * roughness;
    // The base has Hammon's approximation of Smith's masking, and the coat has Kelemen's.
    vec3 highlight = mix(squarely, vec3(1.0 - coat * (1.0 - metal)), sunRim) *
                     (facets(toHalfway, min(alpha * alpha + spread, 1.0)) * 0.5 /
                      (mix(2.0 * toSun * toView, toSun + toView, alpha) + 0.01));
    float glint = coat * mix(plainReflectance, 1.0, sunRim) * facets(toHalfway, spread) * 0.25 / (turn * turn);

    vec3 radiance = matt * (1.0 - byBase) * (soft + direct) + byBase * mirrored + highlight * direct;
    radiance = radiance * (1.0 - byCoat) + sharp * (byCoat * seen) + glint * direct;
    radiance += emitted.rgb + emitted.a * color;
#ifdef TRANSLUCENT
    result = pane(radiance, through * (1.0 - byBase.g) * (1.0 - byCoat));
#else
    result = vec4(levelOf(radiance), 1.0) * fade;
#endif
}
