// Marches short rays from each probe in all directions, for transform feedback: draw POINTS,
// one for each probe. Neither lights nor camera matter, so run it only when the grid changes.

#include "grid.glsl"

uniform float u_reach;  // how far a neighbour occludes ambient light, in the world

layout(location = 0) in vec3 a_center;
layout(location = 1) in float a_radius;  // as in shadow.vert

out float v_occlusion;  // 0 in the open, 1 when buried

void main() {
    float t_min = shading_start(to_cells(a_center)), t_max = u_reach / u_grid_place.w;
    float own = cross_section(a_radius), total = 0.0;
    for (int ray = 0; ray < SPHERE_AMBIENT_RAYS; ray++) {
        vec3 direction = in_cone(vec3(0, 0, 1), -1.0, ray, SPHERE_AMBIENT_RAYS);
        total += march(to_cells(a_center), direction, t_min, t_max, 1.0, own);
    }
    v_occlusion = 1.0 - min(total / (float(SPHERE_AMBIENT_RAYS) * OPEN_SKY), 1.0);
}
