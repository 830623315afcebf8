// Shades one triangle from the side that is seen.

#include "probed.glsl"

flat in vec3 v_face;
in vec3 v_point;
in vec3 v_normal;
in vec3 v_tint;
in vec2 v_shares;

void main() {
    vec3 origin, direction;
    camera_ray(gl_FragCoord.xy, origin, direction);
    float t = dot(v_point - origin, direction);
    if (t <= 0.0) discard;
    vec3 normal = (dot(v_normal, v_normal) > 0.0 ? v_normal : v_face) * (dot(v_face, direction) > 0.0 ? -1.0 : 1.0);
    // Near an outline it may lean away from the ray. Then it is bent back.
    normal = normalize(normal - 1.001 * max(dot(normal, direction), 0.0) * direction);
    write_probed(t, v_point, normal, direction, clamp(v_shares, 0.0, 1.0), v_tint);
}
