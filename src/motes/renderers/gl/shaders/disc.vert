// Covers each disc as if it were the sphere round it.

#include "instance.glsl"

layout(location = 3) in vec3 a_center;
layout(location = 4) in vec4 a_plane;    // its normal and its height
layout(location = 5) in vec3 a_squeeze;  // along the short axis; 0 for a round disc

flat out vec4 v_ball;
flat out vec4 v_plane;
flat out vec3 v_squeeze;

void main() {
    v_ball = vec4(a_center, a_radius);
    v_plane = a_plane;
    v_squeeze = a_squeeze;
    cover_ball(a_center);
}
