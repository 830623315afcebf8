// Meets a plane with a ray, and reads the shadows that bake.frag left there.

#include "plane.glsl"

uniform highp sampler2D u_plane_shadows;

// The distance to the plane's seen side, or 0 if the ray misses it.
float plane_distance(vec3 origin, vec3 direction) {
    float descent = dot(direction, u_plane_normal);
    if (descent > -1e-12) return 0.0;
    return max(dot(u_plane_origin - origin, u_plane_normal) / descent, 0.0);
}

float baked(int channel, vec3 point) {
    vec2 place = clamp((point - u_plane_origin) * u_plane_axes, -1e3, 1e3);
    vec2 within = 0.5 + 0.5 * place * inversesqrt(1.0 + place * place);
    float squares = float(textureSize(u_plane_shadows, 0).x / PLANE_TEXELS);
    vec2 texel = vec2((float(channel >> 2) + within.x) / squares, within.y);
    return textureLod(u_plane_shadows, texel, 0.0)[channel & 3];
}
