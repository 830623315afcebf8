// As add.frag, but darker where shapes meet, by ambient occlusion from the depth buffer (after
// McGuire and others, 2011). The density grid gives one shade to a whole sphere, and without this
// a cluster in shadow would be one flat patch.

#include "camera.glsl"

uniform highp sampler2D u_surfaces;
uniform highp sampler2D u_depth;
uniform float u_reach;  // in the world
uniform vec3 u_depths;  // as in surface.glsl
uniform int u_sample;

out vec4 o_color;

const int TAPS = 8;
// The grid has taken the usual occlusion already, so a surface with that much stays as it is.
const float USUAL = 0.11, STRENGTH = 2.1;

// What a pixel sees, and whether it sees anything.
vec4 surface_at(ivec2 pixel) {
    float depth = texelFetch(u_depth, clamp(pixel, ivec2(0), ivec2(u_pixels) - 1), 0).r;
    vec3 origin, direction;
    camera_ray(vec2(pixel) + 0.5, origin, direction);
    return vec4(origin + from_depth(min(depth, 0.9999)) * direction, depth < 1.0);
}

// Towards the neighbour that is more likely to lie on the same shape.
vec3 tangent(ivec2 pixel, ivec2 way, vec3 point) {
    vec3 ahead = surface_at(pixel + way).xyz - point, behind = point - surface_at(pixel - way).xyz;
    return dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

float occlusion(ivec2 pixel) {
    vec3 point = surface_at(pixel).xyz;
    vec3 normal = cross(tangent(pixel, ivec2(1, 0), point), tangent(pixel, ivec2(0, 1), point));
    normal /= max(length(normal), 1e-30);
    float range = u_orthographic ? 1.0 : dot(point - u_eye, u_axes[2]);
    float pixels = clamp(u_reach * u_pixels.y / (range * u_window.w), 2.0, u_pixels.y / 4.0);
    // Interleaved gradient noise (Jimenez, 2014) turns each pixel's spiral of taps.
    float noise = fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))));
    float start = fract(noise + float(u_sample) * GOLDEN_TURN), total = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float turn = 2.0 * PI * (noise + float(tap + TAPS * u_sample) * GOLDEN_TURN);
        vec2 offset = pixels * (float(tap) + start) / float(TAPS) * vec2(cos(turn), sin(turn));
        vec4 other = surface_at(pixel + ivec2(round(offset)));
        vec3 to = other.xyz - point;
        float apart = max(length(to), 1e-30);
        float near = 1.0 - smoothstep(u_reach, 3.0 * u_reach, apart);
        total += other.w * near * max(dot(normal, to) / apart, 0.0);
    }
    return total / float(TAPS);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    o_color = texelFetch(u_surfaces, pixel, 0);
    if (o_color.a == 0.0) return;
    o_color.rgb *= exp(STRENGTH * u_depths.y * (USUAL - occlusion(pixel)));
}
