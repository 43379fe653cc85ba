// The lens, as `Lens` in Geometry defines it. It is put before every vertex shader.

uniform mat4 cameraFromWorld;
// Converts the image plane at one focal length to clip space. xy is a scale, and zw is an offset.
uniform vec4 clipFromPlane;
// z in clip space is depthMap.x times the depth, plus depthMap.y.
uniform vec2 depthMap;
// The radial distortion coefficients k1, k2, k3 and k4.
uniform vec4 radial;
uniform vec2 tangential;
// The cosine of the lens's field limit, and the angle past which the curve is continued as a straight line.
uniform vec2 field;

float curve(float square) {
    return 1.0 + square * (radial.x + square * (radial.y + square * (radial.z + square * radial.w)));
}

#ifdef STRETCH
// The values of `Stretch` in Geometry: the horizontal and vertical factors, the two sizes, and 1 for a sideways frame.
uniform vec4 acrossLow, acrossHigh;
uniform vec3 downOwn, downCrossed;
uniform vec4 extentAndFrame;
uniform float isTurned;

vec2 stretched(vec2 plane) {
    vec2 target = mix(plane, plane.yx, isTurned) / extentAndFrame.xy;
    vec2 point = vec2(0.0);
    for (int count = 0; count < 20; count++) {
        vec2 held = clamp(point, -0.5, 0.5);
        float xx = held.x * held.x, yy = held.y * held.y;
        vec4 powers = vec4(1.0, xx, xx * xx, xx * xx * xx);
        float across = dot(acrossLow, powers) + dot(acrossHigh, vec4(powers.yzw * powers.w, yy));
        float down = dot(downOwn, vec3(1.0, yy, yy * yy)) + xx * dot(downCrossed, vec3(1.0, yy, xx));
        point += (target - (held * vec2(across, down) + point - held)) / max(vec2(acrossLow.x, downOwn.x), 1.0);
    }
    return mix(point, point.yx, isTurned) * extentAndFrame.zw;
}
#else
vec2 stretched(vec2 plane) { return plane; }
#endif

vec4 project(vec3 world) {
    vec3 point = mat3(cameraFromWorld) * world;
    vec2 plane = point.xy;  // times the depth
    float depth = point.z;
#if defined(BROWN)
    vec2 ray = point.xy / max(point.z, max(length(point.xy) / tan(field.y), 1e-6));
    float square = dot(ray, ray);
    vec2 shift = 2.0 * ray * dot(ray, tangential.yx) + square * tangential.yx;
    plane = point.xy * curve(square) + shift * max(point.z, 0.0);
#elif defined(FISHEYE)
    float across = max(length(point.xy), 1e-9);
    float angle = atan(across, point.z);
    float held = min(angle, field.y);
    depth = length(point);
    plane = stretched(point.xy / across * angle * curve(held * held)) * depth;
#elif defined(EQUIRECTANGULAR)
    float level = max(length(point.xz), 1e-9);
    depth = length(point);
    plane = vec2(atan(point.x, point.z), atan(point.y, level)) * depth;
    // The camera is turned so that its seam lies between the cars. Anything still near the seam is clipped.
    gl_ClipDistance[0] = point.z + 0.985 * level;
#endif
#if defined(BROWN) || defined(FISHEYE)
    gl_ClipDistance[0] = point.z - field.x * length(point);
#endif
    return vec4(plane * clipFromPlane.xy + clipFromPlane.zw * depth, depthMap.x * depth + depthMap.y, depth);
}
