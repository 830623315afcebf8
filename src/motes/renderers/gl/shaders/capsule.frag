// Casts the pixel's ray at one capsule. A capsule is a swept sphere: where the ray crosses the
// endless tube, the nearest point of the segment is the centre of the one sphere to test.

#include "ball.glsl"
#include "probed.glsl"

flat in vec4 v_start;  // and the radius
flat in vec4 v_axis;   // unit, and the length

// How far along the segment the sphere lies that the ray enters, or with a `side` of -1 leaves.
float height_of_crossing(vec3 origin, vec3 direction, float side) {
    vec3 axis = v_axis.xyz, offset = origin - v_start.xyz;
    offset -= dot(offset, direction) * direction;  // from close by, which keeps the digits
    float height = dot(offset, axis), climb = dot(direction, axis);
    vec3 sideways = direction - climb * axis;
    float speed_squared = max(dot(sideways, sideways), 1e-20);
    float closest = -dot(offset - height * axis, sideways) / speed_squared;
    vec3 across = (offset - height * axis + closest * sideways) / v_start.w;
    float half_chord = v_start.w * sqrt(max(1.0 - dot(across, across), 0.0) / speed_squared);
    return clamp(height + (closest - side * half_chord) * climb, 0.0, v_axis.w);
}

void main() {
    vec3 origin, direction, outward;
    camera_ray(gl_FragCoord.xy, origin, direction);
    float side = 1.0, height = height_of_crossing(origin, direction, side);
    float t = cross_ball(v_start.xyz + height * v_axis.xyz, v_start.w, origin, direction, side, outward);
    if (t < 0.0) {  // from inside
        side = -1.0;
        height = height_of_crossing(origin, direction, side);
        t = cross_ball(v_start.xyz + height * v_axis.xyz, v_start.w, origin, direction, side, outward);
    }
    if (t <= 0.0) discard;

    vec3 point = v_start.xyz + height * v_axis.xyz + v_start.w * outward;
    write_probed(t, point, side * outward, direction, vec2(height / max(v_axis.w, 1e-30), 0), vec3(0));
}
