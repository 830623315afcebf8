// Averages each 4 x 4 texels of an interleaved bake (Keller and Heidrich, 2001). That gives a wide
// light's soft shadow for a sixteenth of its rays, which WebGL in software can afford.

uniform highp sampler2D u_plane_shadows;  // LINEAR

out vec4 o_shadows;

void main() {
    vec2 size = vec2(textureSize(u_plane_shadows, 0));
    o_shadows = vec4(0);
    for (int tap = 0; tap < 16; tap++) {
        vec2 texel = gl_FragCoord.xy + vec2(tap & 3, tap >> 2) - 1.5;
        o_shadows += textureLod(u_plane_shadows, texel / size, 0.0) / 16.0;
    }
}
