// Combines the readings of several views into the light of one frame.
//
// The road is the light meter. Its level in shade gives the sky's light, and the step across a shadow's edge gives the
// sun's. Whatever a camera's exposure does to the picture, it does to the road too.
#include "View.hpp"

using namespace light;

namespace {

/// The gamma of a display, which no camera's picture is taken to exceed. A harsher picture has a smaller one, and 1 is
/// linear. With no shadows to measure, it is `usualGamma`, which is that of Rec. 709's camera curve in the middle
/// tones.
constexpr float displayGamma = 2.2F, usualGamma = 1.85F;
/// The level from which a camera is taken to compress its highlights.
constexpr float shoulder = 0.8F;
/// Under a clear sky, sunlit ground gets about this many times the light of shaded ground.
constexpr float clearRatio = 6;
/// The sun is hidden if less of the road than the first share lies at shadows' edges, and out if more than the second.
constexpr float fewEdges = 0.005F, manyEdges = 0.016F;
/// Under a blue sky, the sun is on the road as the road's radiance rises through these shares of the sky's. At dusk the
/// sky is blue too, but the road reflects only a tenth of it. A grey sky lights the road better, so it takes more.
constexpr float skylitRoad = 0.1F, sunlitRoad = 0.2F, cloudlitRoad = 0.45F, sunlitRoadUnderCloud = 0.8F;
/// The sun sets as its height falls through this range on either side of the horizon, which is the sine of about 2°.
constexpr float sunsetHeight = 0.03F;
/// The albedo of worn asphalt, and the range from new asphalt to concrete.
constexpr float usualAlbedo = 0.12F, leastAlbedo = 0.06F, mostAlbedo = 0.45F;
/// The albedo of the brighter things in a street, such as plaster and dry grass.
constexpr float brightAlbedo = 0.45F;
/// Automatic exposure shows an albedo of `middleGrey` at about `middleLevel`. A darker picture is taken at its word.
constexpr float middleGrey = 0.18F, middleLevel = 0.55F;
/// The colour of shade, relative to that of sunlit ground, in linear light.
constexpr Float3 usualShadeTint{0.8F, 1, 1.4F};
/// It is night when the brightest parts above the horizon are below the first level, and day above the second.
constexpr float nightSky = 0.15F, daySky = 0.5F;
/// The far contrast is measured over about this many metres of air. Above `clearContrast`, the air is taken to be
/// clear.
constexpr float farDistance = 50, foggyContrast = 0.75F, clearContrast = 0.92F;
/// The things that give the black level stand at about this many metres, so that much haze is already in it.
constexpr float blackDistance = 20;
/// Even the darkest things send some light of their own. This share of their level is the camera's black.
constexpr float flareShare = 0.85F;
/// The least light from the sky. A night picture can be quite black, but a car in it must still show.
constexpr float leastSkylight = 0.012F;

struct Views {
    ViewEvidence *first, *last;

    ViewEvidence *begin() const { return first; }
    ViewEvidence *end() const { return last; }
};

/// Returns the factor that takes the levels of `from` to those of `to`: the median ratio over the things that both
/// show. Those are placed on the road, on a wall beside it, or else far away.
float gainBetween(const ViewEvidence &from, const ViewEvidence &to) {
    constexpr float far = 30, darkest = 0.06F;
    std::vector<float> ratios;
    for (int cell = 0; cell < cellCount; cell += 5) {
        if (to.view.is_masked[cell]) continue;
        const Float3 ray = rayThrough(to.view, Place::ofCell(cell));
        const float toWall = wallDistance / (std::abs(dot(ray, to.view.right)) + 1e-6F);
        const float range =
            std::min({rangeToRoad(to.view, ray), std::max(toWall, 5 * to.view.height), far * to.view.height});
        const auto place = placeOf(from.view, to.view.position + ray * range - from.view.position);
        if (!place) continue;
        const float now = to.view.cells[cell].mean.y, then = smoothColor(from.view, *place).y;
        const float black = std::min(to.reading->black.y, from.reading->black.y);
        if (std::min(now, then) > black + darkest && std::max(now, then) < clippedLevel)
            ratios.push_back((now - black) / (then - black));
    }
    return ratios.size() < snapshot_cells / 2 ? 1 : quantile(ratios, 0.5F, 1);
}

/// What changes too slowly to be measured from one second of footage.
struct Weather {
    float sunshine, blue, gamma;
    /// The level of lit road over that of shaded road, and the tint of shade in linear light.
    float ratio;
    Float3 shadeTint;
    /// The logarithm of the usual colour of shade, and how sure that is, from 0 to 1.
    Float3 logShade;
    float shadeSureness;
    /// How much bluer shade is than sunlit road, as the logarithm of a ratio of levels.
    float bluing;
};

Weather weatherOf(Views views, Float3 sun) {
    Mean<float> edges, bySky, refuted, blue;
    Mean<Float3> logRatio, logShade;
    for (const ViewEvidence &one : views) {
        const ViewReading &seen = *one.reading;
        const float day = smoothStep(seen.overhead, nightSky, daySky), share = seen.edge_share * day;
        // Shadows in some views prove more than their absence from others, so the squares are averaged.
        edges.add(square(std::min(share, 3 * manyEdges)), one.lasting * seen.road_seen);
        logRatio.add(seen.edge_log_ratio, one.lasting * share);
        logShade.add(seen.edge_log_shade, one.lasting * share);

        const float skySeen = smoothStep(seen.sky_share, 0, ampleSky) * (1 - seen.clipped);
        const float overSky = std::pow(luminance(seen.road) / luminance(seen.sky), displayGamma);
        const float isBlue = smoothStep(seen.blue, paleSky, blueSky);
        const float isLit = mixed(smoothStep(overSky, cloudlitRoad, sunlitRoadUnderCloud),
                                  smoothStep(overSky, skylitRoad, sunlitRoad), isBlue);
        bySky.add(day * skySeen * isLit, one.lasting);
        // A road that is this dark beside a grey sky has no sun on it, whatever marks it has.
        refuted.add(skySeen * (1 - isBlue) * (1 - smoothStep(overSky, skylitRoad, sunlitRoad)), one.lasting);
        blue.add(isBlue, one.lasting * skySeen);
    }
    const float byEdges =
        smoothStep(std::sqrt(edges.value(0)), fewEdges, manyEdges) * (1 - smoothStep(refuted.value(0), 0.4F, 0.8F));
    Weather weather{};
    // After sunset, headlamps can make the road as bright beside the sky as the sun does.
    const float risen = length(sun) > 0 ? smoothStep(sun.z, -sunsetHeight, sunsetHeight) : 1;
    weather.sunshine = std::max(byEdges, risen * smoothStep(bySky.value(0), 0.1F, 0.6F));
    // A sky that looks white is clear all the same if the sun casts shadows. It is only overexposed.
    weather.blue = std::max(blue.value(0, 0.2F), byEdges);

    // A low sun lights level ground at a slant, and through more air.
    const float height = length(sun) > 0 ? smoothStep(sun.z, -0.25F, 0.6F) : 1;
    const float clear = 1 + (clearRatio - 1) * height;
    const Float3 measured = logRatio.value({});
    const float logLevels = mixed(weather.sunshine * std::log(clear) / usualGamma, luminance(measured), byEdges);
    weather.ratio = std::exp(std::max(logLevels, 0.0F));
    // Shadows that are darker than any sky allows are the work of the camera's tone curve.
    const float byShadows = std::clamp(std::log(clearRatio) / std::max(luminance(measured), 0.01F), 1.0F, displayGamma);
    weather.gamma = mixed(usualGamma, byShadows, byEdges);
    // The edges were chosen for their tint, which overstates it, so the usual tint keeps a share.
    const Float3 tint =
        each(measured, [&](float one) { return std::exp(weather.gamma * (luminance(measured) - one)); });
    weather.shadeTint = mixed(grey(1), tintOf(mixed(usualShadeTint, tint, 0.85F * byEdges)), weather.sunshine);
    weather.logShade = logShade.value({}), weather.shadeSureness = smoothStep(byEdges, 0, 0.6F);
    weather.bluing = std::max(measured.x - measured.z, 0.05F);
    return weather;
}

/// Returns the level of shaded road in a view. The road's samples should gather at that level and at the sunlit one.
/// Where they gather at one level only, the views that show both decide which it is, and otherwise it is the sunlit
/// one.
float shadeLevel(const ViewReading &seen, const Weather &weather) {
    // The spread of the logarithm of a road's level under even light, and that of the exposure from view to view.
    constexpr float roadSpread = 0.16F, exposureSpread = 0.35F;
    // Neighbouring samples are alike, so all of them together count as only this many.
    constexpr float independentSamples = 8;
    constexpr int steps = 40, stride = 4;
    const float typical = std::log(luminance(seen.road)), logRatio = std::log(weather.ratio);
    if (seen.road_seen <= 0) return std::exp(typical - logRatio);

    float logLit[road_samples];
    for (int index = 0; index < road_samples; index += stride)
        logLit[index] = std::log(1 + (weather.ratio - 1) * seen.samples[index].glare);
    const float ownSureness = weather.shadeSureness * smoothStep(seen.edge_share, fewEdges, 3 * manyEdges);
    // The level of shade changes with the exposure, but its colour does not, so both are consulted.
    const float warmth = std::log(seen.road.x / seen.road.z) - (weather.logShade.x - weather.logShade.z);
    const float byColor = typical - logRatio * smoothStep(warmth / weather.bluing, 0, 1);
    const float byOthers =
        mixed(typical - logRatio, (luminance(weather.logShade) + byColor) / 2, weather.shadeSureness);
    const float expected = mixed(byOthers, luminance(seen.edge_log_shade), ownSureness);
    const auto bell = [](float miss) { return 1 / square(1 + square(miss / roadSpread) / 4); };
    const float lowest = typical - 1.5F * logRatio - 0.6F, highest = typical + 0.4F;
    Mean<float> posterior;
    for (int step = 0; step <= steps; step++) {
        const float shade = mixed(lowest, highest, float(step) / steps);
        double product = 1;
        for (int index = 0; index < road_samples; index += stride) {
            const float level = seen.samples[index].log_level, lit = std::min(shade + logLit[index], 0.0F);
            // The constant allows for paint, cars and half shade.
            product *= 0.1F + std::max(bell(level - shade), bell(level - lit));
        }
        const double fit = std::pow(product, independentSamples * stride / road_samples);
        posterior.add(shade, float(fit * 1e8) / std::pow(1 + square((shade - expected) / exposureSpread) / 6, 6.0F));
    }
    return std::exp(posterior.value(typical, 1e-30F));
}

/// Daylight ranges from orange to blue, and is never purple or green. This moves a colour's green by `share` of the way
/// to where daylight has it, which is just above the geometric mean of its red and its blue.
Float3 asDaylight(Float3 color, float share) {
    return {color.x, mixed(color.y, 1.02F * std::sqrt(color.x * color.z), share), color.z};
}

/// Weighs what asphalt usually reflects against what else shows the light's strength.
float albedoOf(Views views, const Weather &weather, Float3 sun) {
    Mean<float> mean;
    for (const ViewEvidence &one : views) {
        const ViewReading &seen = *one.reading;
        const float weight = one.lasting * seen.road_seen;
        const float shade = std::pow(one.shade, weather.gamma),
                    lit = std::pow(one.shade * weather.ratio, weather.gamma);
        const auto add = [&](float albedo, float trust) {
            mean.add(std::log(std::clamp(albedo, leastAlbedo / 2, 2 * mostAlbedo)), weight * trust);
        };
        add(usualAlbedo, 1);
        add(std::max(std::min(lit, 1.0F) * middleGrey / std::pow(middleLevel, weather.gamma), usualAlbedo), 0.4F);
        // Against the sun, things show their shaded sides, which say nothing of the light on the road.
        const float backlit = weather.sunshine * smoothStep(dot(one.view.forward, sun), -0.1F, 0.4F);
        if (seen.bright > 0 && seen.bright < clippedLevel)
            add(lit / std::pow(seen.bright, weather.gamma) * brightAlbedo, 0.5F * (1 - backlit));
        // The sky lights the shade. A clear one is darker overhead than where it is seen, and says less.
        const float skySeen = smoothStep(seen.sky_share, 0, ampleSky) * (1 - smoothStep(seen.clipped, 0, 0.3F));
        add(shade / std::pow(luminance(seen.sky), weather.gamma) / mixed(1.0F, 0.55F, weather.sunshine),
            mixed(2.0F, 0.9F, weather.sunshine) * skySeen * smoothStep(seen.overhead, nightSky, daySky));
    }
    return std::clamp(std::exp(mean.value(std::log(usualAlbedo))), leastAlbedo, mostAlbedo);
}

}  // namespace

LightEstimate estimate_light(ViewEvidence *evidence, ptrdiff_t count, Float3 sun) {
    const Views views{evidence, evidence + count};
    const Weather weather = weatherOf(views, sun);
    Mean<float> logShade, overhead, contrast, daytime, clipped;
    Mean<Float3> black, road, sky;
    for (ViewEvidence &one : views) {
        const ViewReading &seen = *one.reading;
        one.shade = shadeLevel(seen, weather);
        contrast.add(seen.far_contrast, one.lasting);
        clipped.add(seen.clipped, one.lasting * seen.sky_share);
        overhead.add(seen.overhead, one.lasting);
        daytime.add(smoothStep(seen.sky_share, 0, ampleSky / 2) * smoothStep(seen.overhead, nightSky, daySky),
                    one.lasting);
        // The road's own colour is what is left of its typical colour without the tint of any shade on it.
        const float shaded = 1 - smoothStep(luminance(seen.road) / one.shade, 1, std::max(weather.ratio, 1.01F));
        road.add(tintOf(raised(seen.road, weather.gamma) / mixed(grey(1), weather.shadeTint, shaded)), one.lasting);
        if (one.recent <= 0) continue;
        one.gain = &one == evidence ? 1 : gainBetween(one, *evidence);
        logShade.add(std::log(one.shade * one.gain), one.recent * (seen.road_seen + 0.01F));
        black.add(seen.black, one.recent);
        sky.add(seen.sky * mixed(one.gain, 1.0F, seen.clipped), one.recent * (seen.sky_share + 0.001F));
    }
    const float shade = std::exp(logShade.value(0));
    // A view from further off shares too little with this one to be compared directly, but its road is the same.
    for (ViewEvidence &one : views) {
        if (one.recent <= 0) one.gain = shade / one.shade;
    }

    LightEstimate light{};
    light.gamma = weather.gamma, light.shoulder = shoulder, light.blue = weather.blue;
    light.level_ratio = weather.ratio, light.sunshine = weather.sunshine;
    light.darkness = 1 - smoothStep(overhead.value(1), nightSky, daySky);
    light.daytime = daytime.value(0), light.clipped = clipped.value(0, 1e-3F);
    light.horizon = raised(sky.value({}), weather.gamma);

    // In sunshine the camera's white balance has made the light about white, so most of the road's colour is its own.
    // Under cloud the light has the colour of the sky, and the road shows that too.
    const Float3 roadTint = road.value(grey(1));
    const Float3 byCloud = mixed(raised(roadTint, 0.7F), raised(roadTint * tintOf(light.horizon), 0.5F), light.daytime);
    const Float3 lightTint = tintOf(mixed(byCloud, raised(roadTint, 0.3F), weather.sunshine));
    const float albedo = albedoOf(views, weather, sun),
                fromSky = std::max(std::pow(shade, weather.gamma) / albedo, leastSkylight);
    light.road_albedo = roadTint / lightTint * albedo;
    light.sky = tintOf(asDaylight(lightTint * weather.shadeTint, weather.sunshine)) * fromSky;
    light.sun = each(lightTint * (fromSky * std::pow(weather.ratio, weather.gamma)) - light.sky,
                     [](float one) { return std::max(one, 0.0F); });

    const float kept = contrast.value(1), isFoggy = 1 - smoothStep(kept, foggyContrast, clearContrast);
    light.haze = -std::log(kept) / farDistance * isFoggy * (1 - weather.sunshine) * (1 - light.darkness);
    const Float3 darkest = black.value({}) * flareShare;
    const Float3 veil = raised(light.horizon * (1 - std::exp(-light.haze * blackDistance)), 1 / weather.gamma);
    light.black = each(darkest - veil, [](float one) { return std::max(one, 0.0F); });
    // The rest of the darkest things' level is haze. It was taken out of the sky's level as black, so it is put back.
    const Float3 byHaze = darkest - light.black;
    light.horizon = raised(byHaze + (grey(1) - byHaze) * sky.value({}), weather.gamma);
    return light;
}

Float3 black_near(const ViewEvidence *evidence, ptrdiff_t count, const LightEstimate *light, Float3 sun, Float3 point) {
    // The darkest things are looked for within this many cells of the place.
    constexpr int reach = 7;
    // Flare adds at most this level. A part of the picture that is brighter still has nothing black in it.
    constexpr float mostFlare = 0.09F;
    const float backlit = light->sunshine * smoothStep(dot(evidence->view.forward, sun), 0.3F, 0.6F);
    const auto place = placeOf(evidence->view, point);
    if (backlit <= 0 || !place) return light->black;
    const float x = place->x * snapshot_cells - 0.5F, y = place->y * snapshot_cells - 0.5F;
    // Flare stays where it is in the picture, so the same place is read in each recent view.
    Mean<Float3> darkest;
    for (const ViewEvidence *one = evidence; one < evidence + count; one++) {
        if (one->recent <= 0) continue;
        Mean<Float3> dark;
        for (int row = std::max(int(y) - reach, 0); row <= std::min(int(y) + reach, snapshot_cells - 1); row++) {
            for (int column = std::max(int(x) - reach, 0); column <= std::min(int(x) + reach, snapshot_cells - 1);
                 column++) {
                const int cell = row * snapshot_cells + column;
                const Float3 color = one->view.cells[cell].darkest;
                const float inside = 1 - (square(float(column) - x) + square(float(row) - y)) / square(reach);
                // A high negative power of the level makes this a minimum that changes smoothly.
                const float weight = square(square(square(0.1F / (luminance(color) + 0.03F))));
                if (inside > 0 && !one->view.is_masked[cell]) dark.add(color, inside * weight);
            }
        }
        darkest.add(dark.value(light->black, 1e-12F), one->recent);
    }
    const Float3 flare =
        each(darkest.value({}) * flareShare - light->black, [](float one) { return std::max(one, 0.0F); });
    const float isFlare = 1 - smoothStep(luminance(flare), mostFlare, 2 * mostFlare);
    return light->black + flare * (backlit * isFlare * place->inside());
}
