// Writes out a hit on a surface that no ray passes. The depth test keeps the nearest.

// False writes finished sRGB, for the screen. True writes linear light, for a float target whose
// samples are summed and then finished by compose.frag.
uniform bool u_linear;

layout(location = 0) out vec4 o_color;
layout(location = 1) out uvec2 o_hit;  // RG32UI, optional: the surface's number, and the bits of t

void write_hit(Hit hit) {
    vec3 light = shade(hit);
    o_color = vec4(u_linear ? light : to_srgb(tone_map(light)), 1);
    o_hit = uvec2(number_of(hit), floatBitsToUint(hit.t));
    gl_FragDepth = to_depth(hit.t);
}
