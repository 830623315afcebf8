// What a host gives the tracer. All is in BVH space and linear light, and what has a record in
// motes.kernels.packed_scene means the same here. Hosts find each field by its name.
//
// A struct with no vector in it is aligned both within and where it is used, as compilers differ.
// WGSL promises neither infinities nor NaNs, so nothing here relies on them.

const FAR = 1e30;

struct Camera {
    start: vec3f,
    t_min: f32,
    forward: vec3f,
    spacing: f32,
    right: vec3f,
    parallel: u32,
    down: vec3f,
    focus: f32,
    look_at: vec3f,
    axes: array<vec3f, 2>,
    middle: vec2f,
    lens: vec2f, // its radius, and the share of a turn at which its spiral of samples starts
}

struct Sky {
    horizon: vec3f,
    zenith: vec3f,
    ground: vec3f,
    up: vec3f,
}

struct Light {
    place: vec3f,
    distant: u32,
    radiance: vec3f,
    size: f32,
    dimming: f32,
}

struct Material {
    @align(16) diffuse: f32,
    specular: f32,
    shininess: f32,
    reflectance: f32,
    metal: u32,
    flat: u32,
}

struct Plane {
    normal: vec3f,
    height: f32,
    color: vec3f,
    fade: f32,
    checker: vec3f,
    squares: array<vec3f, 2>,
    phase: vec2f,
    @align(16) material: Material,
}

// A BVH over shapes of one kind, as addresses among the geometry's words.
struct Tree {
    @align(16) kind: u32,
    first_leaf: u32, // a power of two. Node 1 is the root, and node n has the children 2n and 2n + 1.
    boxes: u32, // for each node, its low corner and its high one
    shapes: u32, // for each slot, a ball round its shape and then its fields. An empty one has no radius.
    fields: u32, // how many numbers those are
    looks: u32, // for each slot, a `Look`
}

struct Setting {
    camera: Camera,
    surroundings: Sky,
    backdrop: Sky,
    floor: Plane,
    bound: vec4f, // a sphere round all the shapes
    floor_tint: vec3f,
    shadows: u32,
    seed: vec2u, // its low and its high bits
    samples: u32,
    bounces: u32,
    floor_stride: u32,
    floor_shift: u32,
    ambient: f32,
    rim: f32,
    unshaded: f32,
    interreflection: f32,
    occlusion_distance: f32,
    contact_distance: f32,
    occlusion_depth: f32,
    shadow_depth: f32,
    direct_apart: u32,
    transparent: u32,
    rolloff: u32,
    light_count: u32,
    plane_count: u32,
    tree_count: u32,
    lights: array<Light, MAX_LIGHTS>,
    planes: array<Plane, MAX_PLANES>,
    @align(16) trees: array<Tree, MAX_TREES>,
}

@group(0) @binding(0) var<uniform> setting: Setting;

// The geometry is one run of 16-byte words, the materials first. What is too long for one buffer
// is cut into pages of 2 ** PAGE_BITS.
override PAGE_BITS = 0u;
@group(0) @binding(1) var<storage> page_0: array<vec4u>;
@group(0) @binding(2) var<storage> page_1: array<vec4u>;
@group(0) @binding(3) var<storage> page_2: array<vec4u>;
@group(0) @binding(4) var<storage> page_3: array<vec4u>;
@group(0) @binding(5) var<storage> page_4: array<vec4u>;

fn word(address: u32) -> vec4u {
    if PAGE_BITS == 0 { return page_0[address]; }
    let page = address >> PAGE_BITS;
    let at = address - (page << PAGE_BITS);
    var found: vec4u;
    if page == 0 { found = page_0[at]; }
    if page == 1 { found = page_1[at]; }
    if page == 2 { found = page_2[at]; }
    if page == 3 { found = page_3[at]; }
    if page == 4 { found = page_4[at]; }
    return found;
}

fn floats(address: u32) -> vec4f {
    return bitcast<vec4f>(word(address));
}

struct Look {
    srgb: vec3f, // in the word, 16 bits each, as the material's number is
    material: u32,
    opacity: f32,
    row: i32, // the shape's number in the scene
}

fn look_of(tree: Tree, slot: u32) -> Look {
    let bits = word(tree.looks + slot);
    let srgb = vec3f(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y).x);
    return Look(srgb, bits.y >> 16, bitcast<f32>(bits.z), i32(bits.w));
}

fn material_numbered(number: u32) -> Material {
    let numbers = floats(2 * number);
    let flags = word(2 * number + 1);
    return Material(numbers.x, numbers.y, numbers.z, numbers.w, flags.x, flags.y);
}
