// Hands each triangle to the rasterizer, whose rules leave no gap along a shared edge. The fourth
// vertex of the strip repeats the third.

#include "instance.glsl"

layout(location = 3) in vec3 a_corner_0;
layout(location = 4) in vec3 a_corner_1;
layout(location = 5) in vec3 a_corner_2;
layout(location = 6) in vec4 a_normal_0;  // 0 for flat shading
layout(location = 7) in vec4 a_normal_1;
layout(location = 8) in vec4 a_normal_2;
layout(location = 9) in vec4 a_tint_0;  // what a corner adds to the colour. The three add up to 0.
layout(location = 10) in vec4 a_tint_1;

flat out vec3 v_face;
out vec3 v_point;
out vec3 v_normal;
out vec3 v_tint;
out vec2 v_shares;

const float NEAREST = 1e-6;  // in front of the eye

void main() {
    int corner = min(gl_VertexID, 2);
    v_face = normalize(cross(normalize(a_corner_1 - a_corner_0), normalize(a_corner_2 - a_corner_0)));
    v_point = corner == 0 ? a_corner_0 : corner == 1 ? a_corner_1 : a_corner_2;
    v_normal = (corner == 0 ? a_normal_0 : corner == 1 ? a_normal_1 : a_normal_2).xyz;
    v_tint = (corner == 0 ? a_tint_0 : corner == 1 ? a_tint_1 : -a_tint_0 - a_tint_1).xyz;
    v_shares = vec2(corner == 1, corner == 2);

    vec3 seen = to_camera(v_point);
    vec3 image = u_orthographic ? vec3(seen.xy - seen.z * u_shear, 1) : seen;
    vec2 across = 2.0 * (image.xy - u_window.xy * image.z) / u_window.zw - image.z;
    gl_Position = pass_on() ? vec4(across, 0.5 * image.z - 1.5 * NEAREST, image.z) : vec4(0, 0, 0, 1);
}
