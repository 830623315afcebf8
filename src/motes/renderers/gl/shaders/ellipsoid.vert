// Covers each ellipsoid as if it were the sphere round it.

#include "instance.glsl"

layout(location = 3) in vec3 a_center;
layout(location = 4) in vec3 a_first_axis;
layout(location = 5) in vec3 a_second_axis;
layout(location = 6) in vec3 a_shares;  // the semiaxes, over a_radius

flat out vec4 v_ball;
flat out mat3 v_axes;
flat out vec3 v_shares;

void main() {
    v_ball = vec4(a_center, a_radius);
    v_axes = mat3(a_first_axis, a_second_axis, cross(a_first_axis, a_second_axis));
    v_shares = a_shares;
    cover_ball(a_center);
}
