// One sample on its way, and the rays that every integrator casts.
//
// Shading adds all of a surface's light to the sums at once. Each shadow ray carries a stake, the
// part of that light which is lost if the ray is occluded.

struct Path {
    sums: Sums, // of its cell
    at: Interaction,
    throughput: vec3f,
    covered: f32, // the share of the camera ray that its layers so far have covered
    stake: vec3f,
    direct_stake: f32,
    layers: vec3f, // their unshadowed light
    choice: f32, // a random number that chooses one of them
    chosen: vec3f, // the unshadowed light of that one
    threshold: f32, // for shadow rays among translucent shapes
    scale: vec3f, // from the light that a bouncing path gathers, to its share in the sums
    key: u32, // the sampler's
    disc: vec2f,
    cell: vec2u,
    sample: u32,
    bounce: u32,
    turn: u32, // at a vertex, each light has a turn, and then ambient light
    has_cell: u32,
    on_floor: u32,
    diffused: u32, // whether it has ever left a diffuse surface
    mirrored: u32, // whether it has just left a mirror
}

var<private> path: Path;
var<private> counts: array<u32, COUNTS>;

// Rows that two bands hold are counted by their owner.
fn count(kind: u32) {
    let block = select(work.picture.block, work.floor.block, path.on_floor != 0);
    let row = path.cell.y * block / work.picture.block;
    let is_own = row >= work.own.x && row < work.own.y;
    counts[kind] += u32(is_own);
    counts[CULLED] += u32(is_own && !meets_bound(walk.ray));
}

// Planes do not shade the floor.
fn meets_planes() -> bool {
    return path.on_floor == 0 || path.bounce > 0;
}

// `way` is a direction and a distance.
fn cast_shadow(kind: u32, way: vec4f, threshold: f32, stake: vec3f) {
    aim(OCCLUDERS, Ray(path.at.point, way.xyz), way.w, meets_planes());
    walk.threshold = threshold;
    walk.passed = select(NO_ROW, own_shape(path.at), kind == SHADOW_RAYS);
    path.stake = stake;
    path.direct_stake = select(0, luminance(stake), kind == SHADOW_RAYS && setting.direct_apart != 0);
    count(kind);
}

fn cast_onward(direction: vec3f, dimension: i32) {
    aim(NEXT_STOP, Ray(path.at.point, direction), FAR, meets_planes());
    walk.key = ray_key(path.key, dimension);
    path.bounce++;
    path.turn = 0u;
    count(REFLECTION_RAYS);
}

fn settle_stake() {
    if is_occluded() {
        path.sums.lost += path.stake;
        path.sums.direct_lost += path.direct_stake;
    }
}

// Lay a camera ray's latest hit under those before it, and return whether light passes on.
//
// Every layer adds its coverage and its unshadowed light. Shadows and reflections come from one,
// which is chosen by reservoir sampling, as in motes.kernels.integrators.blending.
fn blend(layer: Interaction, light: vec3f) -> bool {
    let is_last = (1 - path.covered) * (1 - layer.opacity) < MIN_THROUGHPUT;
    let weight = (1 - path.covered) * select(layer.opacity, 1, is_last);
    let is_first = path.covered == 0;
    path.covered += weight;
    path.layers += light * weight;
    path.sums.guide += camera_guide(layer.point, layer.normal) * weight;
    let chance = select(weight / path.covered, 1, is_first);
    if path.choice < chance || chance >= 1 {
        path.choice /= chance;
        path.at = layer;
        path.chosen = light;
    } else {
        path.choice = (path.choice - chance) / (1 - chance);
    }
    return !is_last;
}
