// Covers each capsule or cone with a rectangle that lies along it on the screen, so that a long,
// thin one costs few fragments.

#include "instance.glsl"

layout(location = 3) in vec3 a_start;
layout(location = 4) in vec3 a_end;
layout(location = 5) in vec2 a_taper;  // a cone's two radii, as shares of a_radius

flat out vec4 v_start;
flat out vec4 v_axis;
flat out vec2 v_radii;

// The rasterizer places a corner well only if it lies within so many windows of the target.
const float GUARD_BAND = 4.0;

// The pixel of one corner of a rectangle round the outlines of both ends.
vec2 corner_along(vec4 first, vec4 last, vec2 side) {
    vec4 to_pixels = (u_pixels / u_window.zw).xyxy;
    first = (first - u_window.xyxy) * to_pixels;
    last = (last - u_window.xyxy) * to_pixels;
    vec2 from = 0.5 * (first.xy + first.zw), to = 0.5 * (last.xy + last.zw);
    vec2 along = distance(from, to) > 1e-3 ? normalize(to - from) : vec2(1, 0);
    vec2 across = vec2(-along.y, along.x), extent = 0.5 * max(first.zw - first.xy, last.zw - last.xy);
    vec2 outwards = (2.0 * side - 1.0) * (vec2(dot(abs(along), extent), dot(abs(across), extent)) + MARGIN);
    return mix(from, to, side.x) + outwards.x * along + outwards.y * across;
}

void main() {
    float span = distance(a_start, a_end);
    v_start = vec4(a_start, a_radius);
    v_axis = vec4(span > 0.0 ? (a_end - a_start) / span : vec3(1, 0, 0), span);
    v_radii = a_radius * a_taper;

    vec3 start = to_camera(a_start), end = to_camera(a_end);
    vec4 first = outline(start, a_radius), last = outline(end, a_radius);
    vec4 box = vec4(min(first.xy, last.xy), max(first.zw, last.zw));
    if (!u_orthographic && min(start.z, end.z) <= a_radius) box = vec4(-1e30, -1e30, 1e30, 1e30);

    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    bool near = all(lessThan(abs(box - u_window.xyxy), GUARD_BAND * u_window.zwzw));
    vec2 corner = near ? corner_along(first, last, side) / u_pixels : corner_of(box, side);
    bool shown = pass_on() && max(start.z, end.z) > -a_radius;
    gl_Position = vec4(shown ? 2.0 * corner - 1.0 : vec2(0), 0, 1);
}
