// Writes out a hit on a shape that rays may pass, by depth-based stochastic transparency (Enderton
// and others, 2010). It needs no sorting, and converges to the exact picture.
//
// Each sample draws the scene twice. First, with the depth test, each shape stops the ray with
// the probability of its opacity. Then, with blending set to ONE, ONE, every shape as far as that
// stop adds its light, weighted by its opacity. All shapes add their optical depth, from which
// cover.frag has the exact coverage, and rescale.frag scales the light to that.

uniform bool u_accumulate;       // the second pass
uniform highp sampler2D u_stop;  // what the first wrote; zeros if nothing stopped the ray
uniform uint u_seed;
uniform float u_stratum;  // this sample's number, over the number of samples

layout(location = 0) out vec4 o_color;
layout(location = 1) out float o_optical_depth;

// The PCG hash (Jarzynski and Olano, 2020).
uint hash(uint key) {
    uint state = key * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

// In 0..1. A pixel's samples step through it evenly, from a random start for each shape.
float random(uint number) {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    uint bits = hash(number + hash((pixel.y << 16) + pixel.x + hash(u_seed)));
    return fract(float(bits >> 8) / 16777216.0 + u_stratum);
}

void write_hit(Hit hit) {
    uint number = number_of(hit);
    gl_FragDepth = to_depth(hit.t);
    o_optical_depth = -log(max(1.0 - hit.opacity, 1e-9));
    if (u_accumulate) {
        vec3 stop = texelFetch(u_stop, ivec2(gl_FragCoord.xy), 0).xyz;
        bool wins_tie = number <= (uint(stop.y) << 16) + uint(stop.z);
        bool seen = stop.x == 0.0 || hit.t < stop.x || (hit.t == stop.x && wins_tie);
        o_color = vec4(0);
        if (seen) o_color = vec4(shade(hit), 1) * hit.opacity;
    } else {
        if (random(number) >= hit.opacity) discard;
        o_color = vec4(hit.t, number >> 16, number & 65535u, 0);  // a float holds each half exactly
    }
}
