// Casts the pixel's ray at one sphere, for its true outline, normal and depth.

#include "ball.glsl"
#include "surface.glsl"

flat in vec4 v_sphere;
flat in vec4 v_color;
flat in uvec4 v_shadows;
flat in float v_occlusion;
flat in uint v_number;

float shadow_of(int light, vec3 point) {
    return unpack_shadow(v_shadows, light);
}

void main() {
    vec3 origin, direction, outward;
    camera_ray(gl_FragCoord.xy, origin, direction);
    float side = 1.0;
    float t = cross_ball(v_sphere.xyz, v_sphere.w, origin, direction, side, outward);
    if (t < 0.0) {  // from inside
        side = -1.0;
        t = cross_ball(v_sphere.xyz, v_sphere.w, origin, direction, side, outward);
    }
    if (t <= 0.0) discard;

    vec3 point = v_sphere.xyz + v_sphere.w * outward, albedo = to_linear(v_color.rgb);
    write_hit(Hit(v_number, t, point, side * outward, direction, albedo, v_color.a, v_occlusion));
}
