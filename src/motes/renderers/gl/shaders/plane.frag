// Casts the pixel's ray at one opaque plane. Leave that plane out of u_blockers.

#include "baked.glsl"
#include "surface.glsl"

uniform mat2x3 u_checker_colors;  // linear; the same twice for a plain plane
uniform mat2x4 u_checker_axes;    // vec4(x, 1) * u_checker_axes counts squares
uniform float u_checker_size;

float shadow_of(int light, vec3 point) {
    return baked(1 + light, point);
}

void main() {
    vec3 origin, direction;
    camera_ray(gl_FragCoord.xy, origin, direction);
    float t = plane_distance(origin, direction);
    if (t == 0.0) discard;

    vec3 point = origin + t * direction;
    vec2 squares = floor(vec4(point, 1) * u_checker_axes);
    float contrast = 1.0 / (1.0 + pow(min(t / (CHECKER_FADE * u_checker_size), 1e6), 4.0));
    float odd = 0.5 + (mod(squares.x + squares.y, 2.0) - 0.5) * contrast;
    vec3 albedo = u_checker_colors * vec2(1.0 - odd, odd);
    write_hit(Hit(0u, t, point, u_plane_normal, direction, albedo, 1.0, baked(0, point)));
}
