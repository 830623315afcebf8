// Rays through the density grid, by fixed steps: the same march as motes.kernels.density.march.
//
// Each texel holds the extinction per cell of length, filtered trilinearly. An empty texel may
// hold a negative number: minus the distance, summed over the axes, that is known to be empty
// round it. A grid with plain zeros gives the same shadows, more slowly.
//
// This file works in cell space, where the centre of texel (i, j, k) is the point (i, j, k).

uniform highp sampler3D u_grid;  // R16F, LINEAR, CLAMP_TO_EDGE; its outermost texels are empty
uniform vec4 u_grid_place;       // the centre of texel (0, 0, 0) in the world, and a cell's side

vec3 to_cells(vec3 world) {
    return (world - u_grid_place.xyz) / u_grid_place.w;
}

float extinction(vec3 point) {
    return textureLod(u_grid, (point + 0.5) / vec3(textureSize(u_grid, 0)), 0.0).r;
}

float cross_section(float world_radius) {
    float radius = world_radius / u_grid_place.w;
    return min(PI * radius * radius, MAX_CROSS_SECTION);
}

vec3 corner(int number) {
    return vec3(number >> 2, (number >> 1) & 1, number & 1);
}

// What a sphere of unit cross-section at `center` adds to the extinction at `point`. It was shared
// among three cells on each axis, with the weights of a quadratic B-spline.
float footprint(vec3 center, vec3 point) {
    vec3 nearest = floor(center + 0.5), off = center - nearest, to = point - nearest;
    vec3 lean = 0.5 + sign(to) * off;
    vec3 middle = max(1.0 - abs(to), 0.0), side = max(1.0 - abs(abs(to) - 1.0), 0.0);
    vec3 along = (0.75 - off * off) * middle + 0.5 * lean * lean * side;
    return along.x * along.y * along.z;
}

// The share of light that passes between the distances `t_min` and `t_max` along a ray, leaving
// out the sphere of cross-section `own` at its origin.
float march(vec3 origin, vec3 direction, float t_min, float t_max, float stride, float own) {
    vec3 heading = mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    vec3 low = -origin / heading, high = (vec3(textureSize(u_grid, 0) - 1) - origin) / heading;
    vec3 near = min(low, high), far = max(low, high);
    float enter = max(max(near.x, near.y), max(near.z, t_min));
    float span = min(min(far.x, far.y), min(far.z, t_max)) - enter;

    vec3 entry = origin + enter * direction;
    float pace = stride * dot(abs(direction), vec3(1.0));
    float depth = 0.0;
    for (float taken = 0.0; taken * stride < span && depth < OPAQUE_DEPTH; taken++) {
        float width = min(stride, span - taken * stride);
        vec3 point = entry + (taken * stride + 0.5 * width) * direction;
        float density = extinction(point);
        taken += floor(max(-density, 0.0) / pace);
        depth += max(density - own * footprint(origin, point), 0.0) * width;
    }
    return exp(-depth);
}

// How far from a sphere's centre its shading rays start. Binning smears a dense sheet over cells,
// and a sphere that is seen there lies on its outside.
float shading_start(vec3 center) {
    float around = 0.0;  // over a whole cell, so that a sheet's place in it does not matter
    for (int each = 0; each < 8; each++) around += max(extinction(center + corner(each) - 0.5), 0.0);
    float dense = smoothstep(0.0, 8.0 * SURFACE_DENSITY, around);
    return mix(SHADING_START.x, SHADING_START.y, dense);
}

// How far a light at `source` shines freely: not at all in the open, furthest in a cluster.
float clearing(vec3 source) {
    ivec3 size = textureSize(u_grid, 0);
    float widest = LIGHT_CLEARING * float(max(size.x, max(size.y, size.z)));
    return widest * (1.0 - exp(-widest * max(extinction(source), 0.0)));
}

// Direction `number` of `count` on a Fibonacci spiral, which fills a cone about `axis` evenly.
vec3 in_cone(vec3 axis, float widest_cosine, int number, int count) {
    vec3 across = cross(axis, CONE_POLE);
    across = dot(across, across) > 1e-12 ? normalize(across) : normalize(cross(axis, vec3(1, 0, 0)));
    float drop = (1.0 - widest_cosine) * (float(number) + 0.5) / float(count);
    float turn = 2.0 * PI * fract(float(number) * GOLDEN_TURN);
    vec3 outward = cos(turn) * across + sin(turn) * cross(axis, across);
    return (1.0 - drop) * axis + sqrt(drop * (2.0 - drop)) * outward;
}
