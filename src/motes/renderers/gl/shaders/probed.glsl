// The hit on a shape whose light is baked at probes: one, a row, or a triangle of ever shorter rows.

#include "surface.glsl"

// From shadow.vert and occlusion.vert: a texel for each probe, row after row.
uniform highp usampler2D u_probe_shadow;
uniform highp sampler2D u_probe_occlusion;

flat in vec4 v_color;
flat in ivec2 v_probes;
flat in uint v_number;

// The three probes round the hit, and how far it lies from the first towards each of the others.
ivec2 nearby[3];
vec2 between;

ivec2 probe_at(int column, int row) {
    int side = max(v_probes.y, 1), width = textureSize(u_probe_occlusion, 0).x;
    int probe = v_probes.x + row * (2 * side + 1 - row) / 2 + min(column, side - 1 - row);
    return ivec2(probe % width, probe / width);
}

void find_probes(vec2 shares) {
    int gaps = max(v_probes.y - 1, 0);
    vec2 place = shares * float(gaps);
    int column = clamp(int(place.x), 0, max(gaps - 1, 0));
    int row = clamp(int(place.y), 0, max(gaps - 1 - column, 0)), above = place.y > 0.0 ? row + 1 : row;
    between = place - vec2(column, row);
    nearby = ivec2[](probe_at(column, row), probe_at(column + 1, row), probe_at(column, above));
    if (between.x + between.y > 1.0 && column + row < gaps - 1) {
        nearby[0] = probe_at(column + 1, above);
        between = 1.0 - between.yx;
    }
}

float interpolated(float first, float second, float third) {
    return v_probes.y == 0 ? 0.0 : mix(first, second, between.x) + between.y * (third - first);
}

float shadow_at(int probe, int light) {
    return unpack_shadow(texelFetch(u_probe_shadow, nearby[probe], 0), light);
}

float occlusion_at(int probe) {
    return texelFetch(u_probe_occlusion, nearby[probe], 0).r;
}

float shadow_of(int light, vec3 point) {
    return interpolated(shadow_at(0, light), shadow_at(1, light), shadow_at(2, light));
}

// `normal` faces the ray. `shares` place the hit among the probes, and `tint` adds to the colour.
void write_probed(float t, vec3 point, vec3 normal, vec3 direction, vec2 shares, vec3 tint) {
    find_probes(shares);
    float occlusion = interpolated(occlusion_at(0), occlusion_at(1), occlusion_at(2));
    vec3 albedo = to_linear(clamp(v_color.rgb + tint, 0.0, 1.0));
    write_hit(Hit(v_number, t, point, normal, direction, albedo, v_color.a, occlusion));
}
