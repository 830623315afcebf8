// The tracing kernel: persistent threads (Aila and Laine, 2009), each of which can be suspended.
//
// An invocation takes a cell, adds the pass's samples to it in order, and takes another. It has one
// ray under way at a time, so the walk is compiled once. When its budget is spent it saves all that
// it has, so no scene can make a dispatch long. The host dispatches until every cell is finished.

const TILE = 8u; // cells are handed out in squares of this side, so that neighbours' rays are alike

struct Lane {
    path: Path,
    walk: Walk,
}

struct Tally {
    taken: atomic<u32>,
    finished: atomic<u32>, // cells
    counts: array<atomic<u32>, COUNTS>,
}

// The host clears it before each pass.
struct Pool {
    tally: Tally,
    lanes: array<Lane>,
}

@group(0) @binding(9) var<storage, read_write> pool: Pool;

@compute @workgroup_size(WORKGROUP)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    path = pool.lanes[id.x].path;
    if path.has_cell == 0 && atomicLoad(&pool.tally.taken) >= tiled(work.picture) + tiled(work.floor) { return; }
    walk = pool.lanes[id.x].walk;
    if walk.query == NO_QUERY { walk.tree = setting.tree_count; }
    budget = work.budget;
    sum_lights();
    while budget > 0 {
        if !walk_on() { break; }
        follow();
        if walk.query == NO_QUERY && !next_sample() { break; }
        set_out();
        budget -= i32(8 + 2 * setting.light_count + setting.plane_count);
    }
    pool.lanes[id.x] = Lane(path, walk);
    for (var kind = 0u; kind < COUNTS; kind++) { atomicAdd(&pool.tally.counts[kind], counts[kind]); }
}

// Take in what the walk has found, and cast the path's next ray. With none, the path has ended.
fn follow() {
    let query = walk.query;
    walk.query = NO_QUERY;
    if query == NO_QUERY { return; }
    if query == OCCLUDERS {
        settle_stake();
    } else if query == NEXT_STOP && walk.hit.surface == NOTHING {
        escape();
        return;
    } else if !arrive(query) {
        return;
    }
    if setting.shadows == BOUNCE {
        bounce_vertex();
    } else if path.on_floor != 0 {
        floor_vertex();
    } else {
        direct_vertex();
    }
}

// Returns whether the path is now at a vertex.
fn arrive(query: u32) -> bool {
    let hit = walk.hit;
    let t_min = select(0, camera_t_min(walk.ray.direction), query == NEXT_LAYER);
    var at = path.at;
    if hit.surface != NOTHING { at = interact(walk.ray, hit, t_min); }
    if query == NEXT_STOP {
        path.at = at;
        return true;
    }
    let light = unshadowed_light(at);
    if path.on_floor != 0 {
        start_on_floor(light);
        return true;
    }
    if hit.surface != NOTHING {
        if path.sample == 0 && path.covered == 0 {
            path.sums.depth = t_min + hit.distance;
            path.sums.row = at.row;
        }
        if blend(at, light) {
            aim(NEXT_LAYER, walk.ray, FAR, true);
            walk.t_min = hit.distance;
            walk.passed = hit.row;
            return false;
        }
    }
    start_on_layer();
    return path.covered > 0;
}

fn start_on_layer() {
    let chosen = path.chosen * path.covered;
    path.sums.coverage += path.covered;
    if setting.shadows == BOUNCE {
        path.sums.light += path.layers;
        path.sums.lost += chosen;
        path.scale = vec3f(path.covered);
    } else {
        path.sums.light += path.layers - chosen;
        path.throughput = vec3f(path.covered);
    }
}

// Under bounced light, the floor loses the share that a path brings short of what a `bare` one gets.
fn start_on_floor(bare: vec3f) {
    if setting.shadows != BOUNCE { return; }
    let lit = vec3f(bare > vec3f());
    path.sums.lost += lit;
    path.scale = lit / max(bare, vec3f(1e-20));
}

fn escape() {
    let sky = sky_color(setting.surroundings, walk.ray.direction);
    if setting.shadows == BOUNCE {
        gather(select(vec3f(setting.ambient), sky, path.mirrored != 0));
    } else {
        path.sums.light += path.throughput * sky;
    }
}

// Start the cell's next sample, or another cell's first. Returns false if no cell is left.
fn next_sample() -> bool {
    path.sample += stride();
    if path.has_cell != 0 && path.sample >= work.stop { put_cell(); }
    if path.has_cell == 0 && !take_cell() { return false; }
    if path.has_cell != 0 && path.sample < work.stop { start_sample(); }
    return true;
}

// Only every so many samples look at the floor.
fn stride() -> u32 {
    return select(1, setting.floor_stride, path.on_floor != 0);
}

fn start_sample() {
    let before = path;
    path = Path();
    path.sums = before.sums;
    path.cell = before.cell;
    path.sample = before.sample;
    path.on_floor = before.on_floor;
    path.has_cell = 1u;
    path.throughput = vec3f(1);

    let on_floor = path.on_floor != 0;
    let pixel = path.cell * select(work.picture.block, work.floor.block, on_floor);
    let place = pixel >> vec2u(select(0, setting.floor_shift, on_floor));
    path.key = sample_key(place, path.sample / stride(), (setting.samples + stride() - 1) / stride());
    path.disc = disc_sample(place, path.sample / stride());
    path.threshold = sobol(path.key, SHADOW_THRESHOLD).x;
    path.choice = sobol(path.key, LAYER_CHOICE).x;
    let ray = camera_ray(pixel, path.sample);
    if !on_floor {
        aim(NEXT_LAYER, ray, FAR, true);
        count(CAMERA_RAYS);
        return;
    }
    // The floor is seen only from above, and is white. Nothing hides it, so its ray goes no distance.
    let normal = setting.floor.normal;
    let distance = intersect_plane(setting.floor, ray);
    let point = ray.origin + ray.direction * distance;
    path.at = Interaction(point, NO_ROW, normal, 1, vec3f(1), -normal, Material(1, 0, 1, 0, 0, 0));
    if distance > 0 && dot(ray.direction, normal) < 0 { aim(NEXT_LAYER, ray, 0.0, false); }
}

// How many cells a sheet has in whole tiles.
fn tiled(sheet: Sheet) -> u32 {
    return ((sheet.width + TILE - 1) / TILE) * ((sheet.rows + TILE - 1) / TILE) * TILE * TILE;
}

// The picture's cells come first, and then the floor's. One past a sheet's edge is not kept.
fn take_cell() -> bool {
    var number = atomicAdd(&pool.tally.taken, 1u);
    var sheet = work.picture;
    path.on_floor = u32(number >= tiled(sheet));
    if path.on_floor != 0 {
        number -= tiled(sheet);
        sheet = work.floor;
    }
    if number >= tiled(sheet) { return false; }
    let tile = number / (TILE * TILE);
    let across = (sheet.width + TILE - 1) / TILE;
    let held = vec2u(tile % across, tile / across) * TILE + vec2u(number, number / TILE) % TILE;
    path.has_cell = u32(held.x < sheet.width && held.y < sheet.rows);
    path.cell = held + vec2u(0, sheet.top);
    path.sample = (work.start + stride() - 1) / stride() * stride();
    path.sums = Sums();
    path.sums.row = NO_ROW;
    if work.start > 0 && path.on_floor != 0 {
        path.sums.lost = floor_film[place_in(sheet, vec2i(path.cell))].sum;
    } else if work.start > 0 {
        path.sums = film[place_in(sheet, vec2i(path.cell))];
    }
    return true;
}

fn put_cell() {
    if path.on_floor != 0 {
        floor_film[place_in(work.floor, vec2i(path.cell))].sum = path.sums.lost;
    } else {
        film[place_in(work.picture, vec2i(path.cell))] = path.sums;
    }
    path.has_cell = 0u;
    atomicAdd(&pool.tally.finished, 1u);
}
