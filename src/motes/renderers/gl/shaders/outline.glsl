// Where a sphere lies on the screen, for the vertex shaders that cover shapes with rectangles.

#include "camera.glsl"

const float MARGIN = 0.125;  // pixels; more than the rasterizer's rounding can take away

vec3 to_camera(vec3 point) {
    return (point - u_eye) * u_axes;
}

// The left, bottom, right and top on the image plane of a sphere in camera space.
vec4 outline(vec3 center, float radius) {
    if (u_orthographic) {
        vec2 middle = center.xy - center.z * u_shear, spread = radius * sqrt(1.0 + u_shear * u_shear);
        return vec4(middle - spread, middle + spread);
    }
    float clear = (center.z - radius) * (center.z + radius);
    if (clear > 0.0) {  // wholly ahead: the tangents from the eye
        vec2 spread = radius * sqrt(center.xy * center.xy + clear);
        return vec4(center.xy * center.z - spread, center.xy * center.z + spread) / clear;
    }
    // Level with the eye, it can spread outwards without end.
    vec2 low = center.xy - radius, high = center.xy + radius;
    float front = center.z + radius;
    return vec4(
        mix(vec2(-1e30), low / front, greaterThan(low, vec2(0))),
        mix(vec2(1e30), high / front, lessThan(high, vec2(0))));
}

// One corner of an outline, cut to the target, which spans 0..1. `side` is 0 or 1 on each axis.
vec2 corner_of(vec4 box, vec2 side) {
    vec2 corner = (mix(box.xy, box.zw, bvec2(side)) - u_window.xy) / u_window.zw;
    return clamp(corner + (2.0 * side - 1.0) * MARGIN / u_pixels, 0.0, 1.0);
}
