// Covers each capsule with a rectangle that lies along it on the screen, so that a long, thin one
// costs few fragments. Draw it as for sphere.vert.

#include "outline.glsl"

layout(location = 0) in vec3 a_start;
layout(location = 1) in float a_radius;
layout(location = 2) in vec4 a_color;  // sRGB, and the opacity
layout(location = 3) in vec3 a_end;
layout(location = 4) in ivec2 a_probes;  // the first, and how many

flat out vec4 v_start;
flat out vec4 v_axis;
flat out vec4 v_color;
flat out ivec2 v_probes;
flat out uint v_number;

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
    v_color = a_color;
    v_probes = a_probes;
    v_number = uint(gl_InstanceID);

    vec3 start = to_camera(a_start), end = to_camera(a_end);
    vec4 first = outline(start, a_radius), last = outline(end, a_radius);
    vec4 box = vec4(min(first.xy, last.xy), max(first.zw, last.zw));
    if (!u_orthographic && min(start.z, end.z) <= a_radius) box = vec4(-1e30, -1e30, 1e30, 1e30);

    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    bool near = all(lessThan(abs(box - u_window.xyxy), GUARD_BAND * u_window.zwzw));
    vec2 corner = near ? corner_along(first, last, side) / u_pixels : corner_of(box, side);
    bool shown = a_radius > 0.0 && a_color.a > 0.0 && max(start.z, end.z) > -a_radius;
    gl_Position = vec4(shown ? 2.0 * corner - 1.0 : vec2(0), 0, 1);
}
