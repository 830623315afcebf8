// Casts the pixel's ray at one ellipsoid, with no division by a semiaxis, as
// motes.kernels.shapes.ellipsoid does.

#include "probed.glsl"

flat in vec4 v_ball;
flat in mat3 v_axes;
flat in vec3 v_shares;

void main() {
    vec3 origin, direction;
    camera_ray(gl_FragCoord.xy, origin, direction);
    float along = dot(v_ball.xyz - origin, direction);
    vec3 place = (origin - v_ball.xyz + along * direction) * v_axes / v_ball.w, way = direction * v_axes;
    vec3 cofactors = v_shares.yzx * v_shares.zxy;
    vec3 heading = way * cofactors, moment = cross(place, way) * v_shares;
    float speed = dot(heading, heading), discriminant = speed - dot(moment, moment);
    if (discriminant <= 0.0) discard;

    float middle = along - dot(place * cofactors, heading) * v_ball.w / speed;
    float stretch = cofactors.x * v_shares.x * v_ball.w / speed, root = sqrt(discriminant);
    float side = middle > root * stretch ? 1.0 : -1.0, t = middle - side * root * stretch;
    if (t <= 0.0) discard;

    vec3 on_sphere = (cross(heading, moment) - side * root * heading) / speed;
    vec3 outward = normalize(v_axes * (on_sphere * cofactors));
    write_probed(t, origin + t * direction, side * outward, direction, vec2(0), vec3(0));
}
