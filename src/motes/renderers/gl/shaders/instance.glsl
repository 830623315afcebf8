// What every shape but a sphere has for each instance. Draw it as for sphere.vert.

#include "outline.glsl"

layout(location = 0) in float a_radius;  // half its thickness, of which 0 hides it
layout(location = 1) in vec4 a_color;    // sRGB and the opacity, of which 0 hides it too
layout(location = 2) in ivec2 a_probes;  // the first, and how many a side

flat out vec4 v_color;
flat out ivec2 v_probes;
flat out uint v_number;

// Hands those on to probed.glsl. Returns whether the shape can be seen.
bool pass_on() {
    v_color = a_color;
    v_probes = a_probes;
    v_number = uint(gl_InstanceID);
    return a_radius > 0.0 && a_color.a > 0.0;
}

// Covers a shape that lies within `a_radius` of this point.
void cover_ball(vec3 point) {
    vec3 center = to_camera(point);
    vec2 corner = corner_of(outline(center, a_radius), vec2(gl_VertexID & 1, gl_VertexID >> 1));
    bool shown = pass_on() && center.z > -a_radius;
    gl_Position = vec4(shown ? 2.0 * corner - 1.0 : vec2(0), 0, 1);
}
