// Covers each sphere with the smallest upright rectangle on the screen. Draw a TRIANGLE_STRIP of
// four vertices, instanced, with every attribute per instance. Unlike points, rectangles have no
// limit on size and are not dropped when their centre leaves the view.

#include "outline.glsl"

layout(location = 0) in vec3 a_center;
layout(location = 1) in float a_radius;    // 0 hides the sphere
layout(location = 2) in vec4 a_color;      // sRGB and the opacity, of which 0 hides it too
layout(location = 3) in uvec4 a_shadows;   // from shadow.vert; zeros for none
layout(location = 4) in float a_occlusion; // from occlusion.vert; 0 for none

flat out vec4 v_sphere;
flat out vec4 v_color;
flat out uvec4 v_shadows;
flat out float v_occlusion;
flat out uint v_number;

void main() {
    v_sphere = vec4(a_center, a_radius);
    v_color = a_color;
    v_shadows = a_shadows;
    v_occlusion = a_occlusion;
    v_number = uint(gl_InstanceID);

    vec3 center = to_camera(a_center);
    vec2 corner = corner_of(outline(center, a_radius), vec2(gl_VertexID & 1, gl_VertexID >> 1));
    bool shown = a_radius > 0.0 && a_color.a > 0.0 && center.z > -a_radius;
    gl_Position = vec4(shown ? 2.0 * corner - 1.0 : vec2(0), 0, 1);
}
