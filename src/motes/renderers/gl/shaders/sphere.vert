// Covers each sphere with the smallest upright rectangle on the screen. Draw a TRIANGLE_STRIP of
// four vertices, instanced, with every attribute per instance. Unlike points, rectangles have no
// limit on size and are not dropped when their centre leaves the view.

#include "camera.glsl"

layout(location = 0) in vec3 a_center;
layout(location = 1) in float a_radius;    // 0 hides the sphere
layout(location = 2) in vec4 a_color;      // sRGB; an alpha of 0 hides it too
layout(location = 3) in uvec4 a_shadows;   // from shadow.vert; zeros for none
layout(location = 4) in float a_occlusion; // from occlusion.vert; 0 for none

flat out vec4 v_sphere;
flat out vec4 v_color;  // sRGB, and the occlusion
flat out uvec4 v_shadows;
flat out uint v_number;

// The sphere's left, bottom, right and top on the image plane.
vec4 outline(vec3 center, float radius) {
    if (u_orthographic) return vec4(center.xy - radius, center.xy + radius);
    float clear = (center.z - radius) * (center.z + radius);
    if (clear > 0.0) {  // wholly ahead: the tangents from the eye
        vec2 spread = radius * sqrt(center.xy * center.xy + clear);
        return vec4(center.xy * center.z - spread, center.xy * center.z + spread) / clear;
    }
    // Level with the eye, it can reach outwards without end.
    vec2 low = center.xy - radius, high = center.xy + radius;
    float front = center.z + radius;
    return vec4(
        mix(vec2(-1e30), low / front, greaterThan(low, vec2(0))),
        mix(vec2(1e30), high / front, lessThan(high, vec2(0))));
}

void main() {
    v_sphere = vec4(a_center, a_radius);
    v_color = vec4(a_color.rgb, a_occlusion);
    v_shadows = a_shadows;
    v_number = uint(gl_InstanceID);

    vec3 center = (a_center - u_eye) * u_axes;
    vec4 box = outline(center, a_radius);
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 corner = (mix(box.xy, box.zw, bvec2(side)) - u_window.xy) / u_window.zw;
    // The margin is more than the rasterizer's rounding can take away.
    corner = clamp(corner + (side - 0.5) * 0.25 / u_pixels, 0.0, 1.0);
    bool shown = a_radius > 0.0 && a_color.a > 0.0 && center.z > -a_radius;
    gl_Position = vec4(shown ? 2.0 * corner - 1.0 : vec2(0), 0, 1);
}
