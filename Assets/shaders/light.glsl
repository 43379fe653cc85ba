// The light on one car, as `Light` and `Surroundings` in Planning define it. It is put before every shader.

const vec3 luminance = vec3(0.2126, 0.7152, 0.0722);

uniform vec3 sun, sunlight;
// The haze and the exposure together turn a radiance into `radiance * toneCurve.x + veil`. `toneCurve.y` is the
// shoulder, and `toneCurve.z` is 1 divided by the room above the shoulder.
uniform vec3 toneCurve, veil, black;
// The gamma's power, as the coefficients of the first four powers of a radiance's fourth root.
uniform vec4 gammaTerms;

// The road under the car, as `fillShadowMap` in CGraphics describes it.
uniform sampler2D shadowMap;
// Converts the model's x and y to the shadow map's coordinates. xy is a scale, and zw is an offset.
uniform vec4 mapFromModel;
// The radiance that the whole sun and the whole sky each give the road.
uniform vec3 roadBySun, roadBySky;
// The car's opacity.
uniform float fade;

// Returns the level in the picture, from 0 to 1, of a radiance at the car's distance. `pow` and `exp` would take much
// of a software renderer's time, so polynomials stand in for them.
vec3 levelOf(vec3 radiance) {
    vec3 root = sqrt(sqrt(clamp(radiance * toneCurve.x + veil, 0.0, 8.0)));
    vec3 straight = root * (gammaTerms.x + root * (gammaTerms.y + root * (gammaTerms.z + root * gammaTerms.w)));
    vec3 over = max(straight - toneCurve.y, 0.0) * toneCurve.z;
    vec3 left = (1.0 - toneCurve.y) / (1.0 + over * (1.0 + over * (0.48 + over * 0.235)));
    return mix(black, vec3(1.0), clamp(straight, 0.0, toneCurve.y) + (1.0 - toneCurve.y) - left);
}

// The radiance of a cell of the shadow map without the car, and with it.
vec3 lightWithoutCar(vec4 cell) { return roadBySun * cell.g + roadBySky; }
vec3 lightWithCar(vec4 cell) { return roadBySun * (cell.g * (1.0 - cell.b)) + roadBySky * (1.0 - cell.a); }

// Returns where a unit direction lies in a picture of the surroundings. The polynomials are within 0.3 degrees of the
// arc tangent and the arc cosine.
vec2 placeAround(vec3 ray) {
    vec3 size = abs(ray);
    float tilt = (size.x - size.y) / (size.x + size.y + 1e-9);
    float fromAxis = 0.125 + tilt * (0.15476 - 0.03054 * tilt * tilt);
    float fromNorth = ray.y > 0.0 ? fromAxis : 0.5 - fromAxis;
    float fromPole = sqrt(max(1.0 - size.z, 0.0)) * (0.5 - size.z * (0.0645 - 0.0153 * size.z));
    return vec2(ray.x > 0.0 ? fromNorth : 1.0 - fromNorth, ray.z > 0.0 ? fromPole : 1.0 - fromPole);
}

// A picture of the surroundings holds the square root of each radiance's share of this one.
uniform float brightest;

vec3 radianceAround(sampler2D picture, vec3 ray) {
    vec3 root = textureLod(picture, placeAround(ray), 0.0).rgb;
    return root * root * brightest;
}
