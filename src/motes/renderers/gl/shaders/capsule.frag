// Casts the pixel's ray at one capsule. A capsule is a swept sphere: where the ray crosses the
// endless tube, the nearest point of the segment is the centre of the one sphere to test.

#include "ball.glsl"
#include "surface.glsl"

// From shadow.vert and occlusion.vert: a texel for each probe, row after row.
uniform highp usampler2D u_probe_shadow;
uniform highp sampler2D u_probe_occlusion;

flat in vec4 v_start;  // and the radius
flat in vec4 v_axis;   // unit, and the length
flat in vec4 v_color;
flat in ivec2 v_probes;
flat in uint v_number;

// The probes on either side of the hit, and how far it lies from the one to the other.
ivec2 before, after;
float between;

void find_probes(float share) {
    float place = share * float(v_probes.y - 1);
    int gap = min(int(place), v_probes.y - 2), probe = v_probes.x + gap;
    int width = textureSize(u_probe_occlusion, 0).x;
    before = ivec2(probe % width, probe / width);
    after = ivec2((probe + 1) % width, (probe + 1) / width);
    between = place - float(gap);
}

float shadow_of(int light, vec3 point) {
    return mix(
        unpack_shadow(texelFetch(u_probe_shadow, before, 0), light),
        unpack_shadow(texelFetch(u_probe_shadow, after, 0), light),
        between);
}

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

    find_probes(height / max(v_axis.w, 1e-30));
    float occlusion = mix(
        texelFetch(u_probe_occlusion, before, 0).r, texelFetch(u_probe_occlusion, after, 0).r, between);
    vec3 point = v_start.xyz + height * v_axis.xyz + v_start.w * outward;
    vec3 albedo = to_linear(v_color.rgb);
    write_hit(Hit(v_number, t, point, side * outward, direction, albedo, v_color.a, occlusion));
}
