// The light on one car, as `Light` and `Surroundings` in Planning define it. It is put before every shader.

const float pi = 3.14159265;
const vec3 luminance = vec3(0.2126, 0.7152, 0.0722);

uniform vec3 sun, sunlight;
// The haze and the exposure together turn a radiance into `radiance * toneCurve.x + veil`. `toneCurve.y` is 1
// divided by the gamma, and `toneCurve.z` is the shoulder.
uniform vec3 toneCurve, veil, black;

// The road under the car, as `fillShadowMap` in CGraphics describes it.
uniform sampler2D shadowMap;
// Converts the model's x and y to the shadow map's coordinates. xy is a scale, and zw is an offset.
uniform vec4 mapFromModel;
// The radiance that the whole sun and the whole sky each give the road.
uniform vec3 roadBySun, roadBySky;
// The car's opacity.
uniform float fade;

// Returns the level in the picture, from 0 to 1, of a radiance at the car's distance.
vec3 levelOf(vec3 radiance) {
    vec3 straight = pow(max(radiance * toneCurve.x + veil, 1e-7), vec3(toneCurve.y));
    float room = 1.0 - toneCurve.z;
    vec3 bent = min(straight, toneCurve.z) + room - room * exp(min(toneCurve.z - straight, 0.0) / room);
    return black + (1.0 - black) * bent;
}

// The radiance of a cell of the shadow map without the car, and with it.
vec3 lightWithoutCar(vec4 cell) { return roadBySun * cell.g + roadBySky; }
vec3 lightWithCar(vec4 cell) { return roadBySun * (cell.g * (1.0 - cell.b)) + roadBySky * (1.0 - cell.a); }

// Returns where a unit direction lies in a picture of the surroundings.
vec2 placeAround(vec3 ray) {
    // This polynomial is within 0.3° of the arc cosine, and much quicker.
    float steep = abs(ray.z), fromPole = sqrt(max(1.0 - steep, 0.0)) * (0.5 - steep * (0.0645 - 0.0153 * steep));
    return vec2(atan(ray.x, ray.y + 1e-9) / (2.0 * pi), ray.z > 0.0 ? fromPole : 1.0 - fromPole);
}

// A picture of the surroundings holds the square root of each radiance's share of this one.
uniform float brightest;

vec3 radianceAround(sampler2D picture, vec3 ray) {
    vec3 root = textureLod(picture, placeAround(ray), 0.0).rgb;
    return root * root * brightest;
}
