// How much of a light a point sees: the mean of rays spread evenly over the light's disc.

#include "grid.glsl"
#include "lights.glsl"

// Of the `rays`, it takes every `stride`th from the `first`. `point` is in the world, and `t_min`
// and `own` are as in march().
float visibility(int light, vec3 point, int rays, int first, int stride, float t_min, float own) {
    vec4 towards = towards_light(light, point);
    float slope = u_light_size[light], t_max = ENDLESS;
    if (u_light_place[light].w != 0.0) {
        slope /= towards.w;
        t_max = towards.w / u_grid_place.w - clearing(to_cells(u_light_place[light].xyz));
    }
    if (slope == 0.0) rays = stride;
    float total = 0.0;
    for (int ray = first; ray < rays; ray += stride) {
        vec3 direction = in_cone(towards.xyz, inversesqrt(1.0 + slope * slope), ray, rays);
        total += march(to_cells(point), direction, t_min, t_max, 1.0, own);
    }
    return total / float(rays / stride);
}

float visibility(int light, vec3 point, int rays, float t_min, float own) {
    return visibility(light, point, rays, 0, 1, t_min, own);
}
