// Copies one sample of the picture. With blending set to ONE, ONE it sums them for compose.frag.

uniform highp sampler2D u_surfaces;

out vec4 o_color;

void main() {
    o_color = texelFetch(u_surfaces, ivec2(gl_FragCoord.xy), 0);
}
