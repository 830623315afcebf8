// Lays the averaged surfaces over the background and the floor's shadow, as sRGB with straight
// alpha. With no samples it draws the backdrop alone, for spheres to be drawn straight over.

#include "baked.glsl"
#include "camera.glsl"
#include "color.glsl"
#include "lights.glsl"

uniform highp sampler2D u_surfaces;  // summed over the samples: linear light, and the coverage
uniform int u_samples;
uniform mat4x3 u_backdrop;  // as in sky()
uniform bool u_transparent;
uniform bool u_floor;  // whether the plane of baked.glsl catches a shadow
uniform float u_floor_depth;

out vec4 o_color;

// The share of the background that the floor's shadow takes.
float floor_shade(vec3 origin, vec3 direction) {
    float t = u_floor ? plane_distance(origin, direction) : 0.0;
    if (t == 0.0) return 0.0;
    vec3 point = origin + t * direction;
    float lost = 0.0;
    for (int light = 0; light < u_light_count; light++) {
        vec3 color = arriving(light, towards_light(light, point).w);
        lost += baked(1 + light, point) * dot(color, LUMINANCE);
    }
    return FLOOR_OCCLUSION * baked(0, point) + FLOOR_SHADOW * lost / max(full_light(), 1e-30);
}

void main() {
    vec3 origin, direction;
    camera_ray(gl_FragCoord.xy, origin, direction);
    vec4 sum = u_samples > 0 ? texelFetch(u_surfaces, ivec2(gl_FragCoord.xy), 0) : vec4(0);
    vec3 color = tone_map(sum.rgb / max(sum.a, 1e-30));
    float coverage = sum.a / float(max(u_samples, 1));
    float unshaded = 1.0 - min(u_floor_depth * floor_shade(origin, direction), 1.0);

    if (u_transparent) {
        // Other programs blend in sRGB, so this alpha gives the same shadow there, over white.
        float alpha = coverage + (1.0 - coverage) * (1.0 - to_srgb(vec3(unshaded)).r);
        o_color = vec4(to_srgb(color) * coverage / max(alpha, 1e-30), alpha);
    } else {
        o_color = vec4(to_srgb(mix(sky(u_backdrop, direction) * unshaded, color, coverage)), 1);
    }
}
