// The film of one band of the picture's rows, and the pass that is being added to it.

// A cell's sums over its samples, as in motes.kernels.film.sums.
struct Sums {
    light: vec3f, // what surfaces would send if nothing cast a shadow
    coverage: f32,
    lost: vec3f, // the part of it that shadows take away
    direct: f32, // the luminance of the lights' part, if that has a filter of its own
    guide: vec3f,
    direct_lost: f32,
    depth: f32, // of sample 0, or 0
    row: i32, // of the shape that sample 0 sees, or NO_ROW
}

// The share of the background that is shaded.
struct FloorCell {
    sum: vec3f,
    denoised: vec3f,
}

// The rows of cells that a band holds: its own, and as many round them as the filters read.
struct Sheet {
    @align(16) block: u32, // pixels along a cell
    width: u32,
    height: u32, // of the whole picture
    top: u32,
    rows: u32,
}

// As in motes.kernels.film.denoise, for a pixel that is 1 wide.
struct Falloff {
    @align(16) by_distance: f32,
    by_normal: f32,
    by_depth: f32,
    by_loss: f32,
}

struct Filters {
    @align(16) ambient: Falloff,
    @align(16) direct: Falloff,
    strength: f32,
    noise: f32,
    floor_samples: f32,
    floor_narrow: i32,
    floor_wide: i32,
    floor_noise: f32,
}

struct Work {
    @align(16) picture: Sheet,
    @align(16) floor: Sheet, // with no rows if there is none
    @align(16) filters: Filters,
    own: vec2u, // the first of the band's own rows of the picture's cells, and the end of them
    start: u32, // the pass's samples
    stop: u32,
    budget: i32, // of each invocation in one dispatch
}

@group(0) @binding(6) var<uniform> work: Work;
@group(0) @binding(7) var<storage, read_write> film: array<Sums>;
@group(0) @binding(8) var<storage, read_write> floor_film: array<FloorCell>;

// Where a sheet holds a cell, or the nearest that it has.
fn place_in(sheet: Sheet, cell: vec2i) -> u32 {
    let held = clamp(cell - vec2i(0, i32(sheet.top)), vec2i(), vec2i(vec2u(sheet.width, sheet.rows)) - 1);
    return u32(held.y) * sheet.width + u32(held.x);
}
