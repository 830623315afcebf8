// A ray's walk through the trees, which can stop after any step and go on in a later dispatch.
//
// It needs no stack. A tree is a heap, so a node's number holds the way back to the root, and a
// trail of bits marks the levels at which a sibling is still to be visited (Laine, 2010).

// What a walk looks for.
const NO_QUERY = 0u;
const NEXT_LAYER = 1u; // the nearest surface behind the last, however faint
const NEXT_STOP = 2u; // the nearest that stops it. Opacity is the chance that one does.
const OCCLUDERS = 3u; // whether the transmittance falls to a threshold

// A surface is a tree's number, or NOTHING, or FIRST_PLANE less a plane's number.
const NO_ROW = -1;
const LAST_ROW = 0x7FFFFFFF; // of a plane, which loses every tie

struct Hit {
    distance: f32,
    surface: i32,
    slot: u32,
    row: i32,
}

struct Walk {
    ray: Ray,
    query: u32,
    planes: u32, // how many of them it can meet
    t_min: f32, // the distance of the last layer
    passed: i32, // the row of a shape that it passes through
    key: u32, // random bits, for NEXT_STOP
    threshold: f32,
    transmittance: f32,
    hit: Hit,
    tree: u32,
    node: u32,
    trail: u32,
}

var<private> walk: Walk;
// What this invocation may still do, in turns of a loop.
var<private> budget: i32;

fn aim(query: u32, ray: Ray, t_max: f32, planes: bool) {
    walk = Walk();
    walk.ray = ray;
    walk.query = query;
    walk.planes = select(0, setting.plane_count, planes);
    walk.passed = NO_ROW;
    walk.transmittance = 1.0;
    walk.hit = Hit(t_max, NOTHING, 0, LAST_ROW);
}

fn is_occluded() -> bool {
    return walk.transmittance <= walk.threshold;
}

fn meets_bound(ray: Ray) -> bool {
    let offset = setting.bound.xyz - ray.origin;
    let gap = offset - ray.direction * max(dot(offset, ray.direction), 0);
    return setting.tree_count > 0 && squared(gap) <= setting.bound.w * setting.bound.w;
}

// Meet the planes, and go to the first root if there is any need.
fn set_out() {
    for (var number = 0u; number < walk.planes; number++) {
        let distance = intersect_plane(setting.planes[number], walk.ray);
        if distance > 0 && distance < walk.hit.distance {
            walk.hit = Hit(distance, FIRST_PLANE - i32(number), 0, LAST_ROW);
            walk.transmittance = 0.0;
        }
    }
    let settled = walk.query == NO_QUERY || walk.hit.distance == 0 || (walk.query == OCCLUDERS && is_occluded());
    walk.tree = select(0, setting.tree_count, settled || !meets_bound(walk.ray));
    walk.node = 1u;
}

// Returns whether the walk has ended.
fn walk_on() -> bool {
    let way = walk.ray.direction;
    let slopes = 1 / vec3f(nonzero(way.x), nonzero(way.y), nonzero(way.z));
    while walk.tree < setting.tree_count && budget > 0 {
        let tree = setting.trees[walk.tree];
        // Neighbours each find a leaf before any of them opens one (Aila and Laine, 2009).
        while walk.node != 0 && walk.node < tree.first_leaf && budget > 0 {
            descend(tree, slopes);
            budget--;
        }
        if walk.node >= tree.first_leaf {
            open_leaf(tree, (walk.node - tree.first_leaf) * LEAF_SLOTS);
            climb();
        }
        if walk.query == OCCLUDERS && is_occluded() {
            walk.tree = setting.tree_count;
        } else if walk.node == 0 {
            walk.tree++;
            walk.node = 1u;
        }
    }
    return walk.tree >= setting.tree_count;
}

// To the nearer of the children that the ray enters.
fn descend(tree: Tree, slopes: vec3f) {
    let left = entry(tree.boxes + 4 * walk.node, slopes);
    let right = entry(tree.boxes + 4 * walk.node + 2, slopes);
    if min(left, right) < FAR {
        walk.node = 2 * walk.node + u32(right < left);
        walk.trail = 2 * walk.trail + u32(max(left, right) < FAR);
    } else {
        climb();
    }
}

// To the deepest sibling that is still to be visited, or to node 0 if there is none.
fn climb() {
    let levels = firstTrailingBit(walk.trail) & 31;
    walk.node = select((walk.node >> levels) ^ 1, 0, walk.trail == 0);
    walk.trail = (walk.trail >> levels) & 0xFFFFFFFE;
}

// The slab test: where the ray enters a box, or FAR. An empty box has its low corner above its high one.
fn entry(address: u32, slopes: vec3f) -> f32 {
    let low = (floats(address).xyz - walk.ray.origin) * slopes;
    let high = (floats(address + 1).xyz - walk.ray.origin) * slopes;
    let enters = max(largest(select(low, high, slopes < vec3f())), walk.t_min * (1 - 4 * ROUNDING));
    let leaves = min(-largest(-select(high, low, slopes < vec3f())), walk.hit.distance);
    return select(FAR, enters, enters <= leaves * (1 + 4 * ROUNDING));
}

// Every shape lies within its ball. Those are tested first, so that lanes part only over the rest.
fn open_leaf(tree: Tree, first: u32) {
    var touched = 0u;
    for (var slot = 0u; slot < LEAF_SLOTS; slot++) {
        touched |= u32(touches_ball(ball_in(tree, first + slot), walk.ray, walk.hit.distance)) << slot;
    }
    budget -= LEAF_SLOTS + i32(countOneBits(touched));
    for (; touched != 0; touched &= touched - 1) { meet(tree, first + firstTrailingBit(touched)); }
}

// Hits at one distance go by row, whatever the order of the walk.
fn meet(tree: Tree, slot: u32) {
    let distance = intersect(tree.kind, shape_in(tree, slot), walk.ray);
    if !(distance > 0 && distance >= walk.t_min && distance <= walk.hit.distance) { return; }
    let look = look_of(tree, slot);
    if look.row == walk.passed { return; }
    if walk.query == OCCLUDERS {
        walk.transmittance *= 1 - look.opacity;
        return;
    }
    let is_peeled = distance == walk.t_min && look.row < walk.passed;
    let is_behind = distance == walk.hit.distance && look.row > walk.hit.row;
    let stops = look.opacity > select(0, hashed(walk.key, u32(look.row)), walk.query == NEXT_STOP);
    if stops && !is_peeled && !is_behind { walk.hit = Hit(distance, i32(walk.tree), slot, look.row); }
}
