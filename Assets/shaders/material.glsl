// The cars' one material, which is the model of Filament and glTF: a base of some metal and roughness, under a clear
// coat. It is put before both car shaders. On a software renderer, work costs some thirty times as much for each pixel
// as for each vertex. So the material is evaluated at the vertices, unless PER_PIXEL says that maps vary it between
// them.

// Paint, glass and plastic reflect this share of the light that meets them squarely.
const float plainReflectance = 0.04;
// No real surface scatters more of the light than this, although models often have pure white.
const float whitest = 0.85;

struct Surface {
    vec3 normal;
    // The colour in linear light, and the opacity.
    vec4 base;
    // The roughness, the metal, the clear coat and the transmission.
    vec4 finish;
    // The light from the surroundings, and the share of a reflection that the car itself does not block.
    vec4 ambient;
    // A rough surface's reflection, and the share of its light that the road nearby loses to the car.
    vec4 blurred;
    // The radiance of a lamp, and the share of its own colour that the surface emits.
    vec4 emitted;
};

float fifthPower(float x) { return x * x * x * x * x; }

// Returns the share of the light that gets through a surface, before any is reflected. Glass lets the grey part of its
// colour through. It scatters the rest, so that a red lens looks red.
float clearness(Surface s) {
    float grey = min(s.base.r, min(s.base.g, s.base.b));
    return 1.0 - s.base.a + s.base.a * s.finish.w * (1.0 - s.finish.y) * 0.5 * (grey + dot(s.base.rgb, luminance));
}

// Returns three colours. The first is the radiance without the sun and without the sharp reflection. The second is what
// the sun adds, before its cosine and its shadow. The third is the share of the surroundings that is mirrored sharply.
// `through` receives the share of the light from behind that gets through.
mat3 shade(Surface s, vec3 view, out float through) {
    vec3 color = s.base.rgb;
    float roughness = s.finish.x, metal = s.finish.y, coat = s.finish.z;

    // Schlick's Fresnel terms. Under a coat, a base that is not metal has nearly the coat's index, and reflects
    // nothing.
    float toView = min(abs(dot(s.normal, view)), 1.0), rim = fifthPower(1.0 - toView);
    float byCoat = coat * mix(plainReflectance, 1.0, rim);
    vec3 squarely = mix(vec3(plainReflectance * (1.0 - coat)), color, metal);
    vec3 byBase = mix(squarely, max(squarely, (1.0 - roughness) * (1.0 - coat)), rim);
#ifdef TRANSLUCENT
    // A pane has two faces, and both reflect. What the inner one reflects has crossed the glass twice, and has its
    // tint.
    vec3 tint = sqrt((color + 1e-3) / (max(color.r, max(color.g, color.b)) + 1e-3));
    byBase += byBase * (1.0 - byBase) / (1.0 + byBase) * tint;
#endif
    through = clearness(s) * (1.0 - byBase.g) * (1.0 - byCoat);
    vec3 scattered = color - s.finish.w * 0.5 * (color + min(color.r, min(color.g, color.b)));
    vec3 matt = min(scattered, whitest) * (1.0 - byBase) * ((1.0 - metal) * s.base.a);

    // As the base gets rougher, its reflection goes from sharp to blurred, and then becomes the ambient light.
    float rough = smoothstep(0.1, 0.35, roughness);
    float seen = s.ambient.a * (1.0 - s.blurred.a * clamp(-3.0 * reflect(view, s.normal).z, 0.0, 1.0));
    vec3 soft = mix(s.blurred.rgb * seen, s.ambient.rgb, smoothstep(0.35, 0.9, roughness)) * rough;

    // The broad highlight has the GGX distribution, and Hammon's approximation of Smith's masking.
    vec3 halfway = normalize(sun - view);
    float alpha = max(roughness * roughness, 0.06), toHalfway = dot(s.normal, halfway), toSun = abs(dot(s.normal, sun));
    float root = toHalfway * toHalfway * (alpha * alpha - 1.0) + 1.0;
    float facets = alpha * alpha / (root * root) * 0.5 / (mix(2.0 * toSun * toView, toSun + toView, alpha) + 0.01);
    vec3 atRim = vec3(1.0 - coat * (1.0 - metal));
    vec3 highlight = mix(squarely, atRim, fifthPower(1.0 - dot(sun, halfway))) * (facets * rough);

    return mat3((matt * s.ambient.rgb + byBase * soft) * (1.0 - byCoat) + s.emitted.rgb + s.emitted.a * color,
                (matt + highlight) * sunlight * (1.0 - byCoat),
                (byBase * ((1.0 - rough) * (1.0 - byCoat)) + byCoat) * seen);
}
