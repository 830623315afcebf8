// DensityGrid.transmittance, for transform feedback: one ray from each point to the source.
// Everything here is in cell space.

#include "grid.glsl"

uniform vec3 u_source;
uniform float u_step;
uniform float u_largest;  // the largest cross-section that a point's own sphere can have

layout(location = 0) in vec3 a_center;

out float v_transmittance;

// The cross-section of the largest sphere at `point` that the cells round it could hold.
float largest_sphere_at(vec3 point) {
    float own = u_largest;
    for (int each = 0; each < 8; each++) {
        vec3 cell = floor(point) + corner(each);
        own = min(own, (max(extinction(cell), 0.0) + 1e-3) / max(footprint(point, cell), 1e-30));
    }
    return own;
}

void main() {
    float range = max(distance(u_source, a_center), 1e-15);
    vec3 direction = (u_source - a_center) / range;
    float t_max = range - clearing(u_source);
    v_transmittance = march(a_center, direction, 0.0, t_max, u_step, largest_sphere_at(a_center));
}
