// Casts the pixel's ray at one sphere, for its true outline, normal and depth.

#include "surface.glsl"

flat in vec4 v_sphere;
flat in vec4 v_color;
flat in uvec4 v_shadows;
flat in uint v_number;

float shadow_of(int light, vec3 point) {
    return float((v_shadows[light >> 2] >> (8 * (light & 3))) & 255u) / 255.0;
}

void main() {
    vec3 origin, direction;
    camera_ray(gl_FragCoord.xy, origin, direction);

    // Working from the perpendicular between centre and ray stays exact for small, far spheres.
    float radius = v_sphere.w;
    float along = dot(v_sphere.xyz - origin, direction);
    vec3 across = (v_sphere.xyz - origin - along * direction) / radius;
    float chord_squared = 1.0 - dot(across, across);
    if (chord_squared < 0.0) discard;
    float half_chord = sqrt(chord_squared);
    float side = along > half_chord * radius ? 1.0 : -1.0;  // -1 from inside
    float reach = along - side * half_chord * radius;
    if (reach <= 0.0) discard;

    vec3 outward = -across - side * half_chord * direction;
    vec3 point = v_sphere.xyz + radius * outward;
    vec3 light = shade(point, side * outward, direction, to_linear(v_color.rgb), v_color.a);
    write_hit(light, v_number, reach);
}
