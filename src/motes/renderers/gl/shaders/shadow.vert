// Marches each probe's shadow rays, for transform feedback: draw POINTS, one for each probe.
// Run it again only when a light or the grid changes.

#include "visibility.glsl"

layout(location = 0) in vec3 a_center;
layout(location = 1) in float a_radius;  // of the sphere that it ignores, which stands for its own shape

flat out uvec4 v_shadows;  // a byte for each light, lowest first: 0 is lit, 255 is dark

void main() {
    v_shadows = uvec4(0);
    float t_min = shading_start(to_cells(a_center)), own = cross_section(a_radius);
    for (int light = 0; light < u_light_count; light++) {
        float seen = visibility(light, a_center, SPHERE_LIGHT_RAYS, t_min, own);
        uint dark = uint(255.0 * (1.0 - seen) + 0.5) << (8 * (light & 3));
        v_shadows |= dark * uvec4(equal(ivec4(0, 1, 2, 3), ivec4(light >> 2)));
    }
}
