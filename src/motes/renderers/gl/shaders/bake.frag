// Bakes a plane's shadows: each texel marches rays from its own point on the plane.
// Run it again only when a light or the grid changes.

#include "plane.glsl"
#include "visibility.glsl"

uniform float u_reach;  // how far a neighbour occludes ambient light, in the world
// Whether each 4 x 4 texels share a light's rays out among them, for soften.frag to gather.
uniform bool u_interleaved;

out vec4 o_shadows;

float openness(vec3 point) {
    float total = 0.0;
    for (int ray = 0; ray < PLANE_RAYS; ray++) {
        vec3 direction = in_cone(u_plane_normal, 0.0, ray, PLANE_RAYS);
        float passed = march(to_cells(point), direction, 0.0, u_reach / u_grid_place.w, 1.0, 0.0);
        total += passed * dot(direction, u_plane_normal);
    }
    return 2.0 * total / float(PLANE_RAYS);
}

float shadow(int channel, vec3 point) {
    if (channel == 0) return 1.0 - openness(point);
    int light = channel - 1;
    if (light >= u_light_count || dot(towards_light(light, point).xyz, u_plane_normal) <= 0.0) {
        return 0.0;
    }
    ivec2 within = u_interleaved ? ivec2(gl_FragCoord.xy) & 3 : ivec2(0);
    int first = 4 * within.y + within.x, stride = u_interleaved ? 16 : 1;
    return 1.0 - visibility(light, point, PLANE_RAYS, first, stride, 0.0, 0.0);
}

void main() {
    vec2 squares = gl_FragCoord.xy / float(PLANE_TEXELS);
    vec2 warped = 2.0 * fract(squares) - 1.0;
    vec2 place = warped * inversesqrt(1.0 - warped * warped);
    vec3 point = u_plane_origin + u_plane_axes * place / dot(u_plane_axes[0], u_plane_axes[0]);
    float kept = 1.0 - smoothstep(PLANE_FADE.x, PLANE_FADE.y, length(place));
    o_shadows = vec4(0);
    for (int slot = 0; slot < 4; slot++) {
        vec4 mask = vec4(equal(ivec4(0, 1, 2, 3), ivec4(slot)));
        o_shadows += mask * kept * shadow(4 * int(squares.x) + slot, point);
    }
}
