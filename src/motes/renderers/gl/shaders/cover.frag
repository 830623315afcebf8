// One sample's coverage, from the optical depth of translucent.glsl. Blending sums the samples.

uniform highp sampler2D u_optical_depth;

out float o_coverage;

void main() {
    o_coverage = 1.0 - exp(-texelFetch(u_optical_depth, ivec2(gl_FragCoord.xy), 0).r);
}
