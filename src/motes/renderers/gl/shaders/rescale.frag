// Scales the sums of translucent.glsl to the exact coverage, for compose.frag.

uniform highp sampler2D u_surfaces;
uniform highp sampler2D u_coverage;

out vec4 o_color;

void main() {
    vec4 sum = texelFetch(u_surfaces, ivec2(gl_FragCoord.xy), 0);
    o_color = sum / max(sum.a, 1e-30) * texelFetch(u_coverage, ivec2(gl_FragCoord.xy), 0).r;
}
