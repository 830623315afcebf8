// The denoisers of motes.kernels.film.denoise and floor_shade, which explain them.

// What the filters tell a cell from its neighbours by.
struct Guides {
    surface: vec3f, // the mean `camera_guide`, with its depth in cells
    lost: f32, // the share of all light
    direct_lost: f32,
}

fn share_of(part: f32, whole: f32) -> f32 {
    return part / max(whole, 1e-9);
}

fn guides_of(sums: Sums) -> Guides {
    let camera = setting.camera;
    let cell = length(camera.right) * select(camera.focus, 1, camera.parallel != 0) * f32(work.picture.block);
    let surface = sums.guide / max(sums.coverage, 1e-9) / vec3f(1, 1, max(cell, 1e-7));
    return Guides(surface, share_of(luminance(sums.lost), luminance(sums.light)), share_of(sums.direct_lost, sums.direct));
}

fn weight_of(falloff: Falloff, offset: vec2i, apart: vec3f, change: f32) -> f32 {
    let squares = vec4f(f32(dot(offset, offset)), dot(apart.xy, apart.xy), min(apart.z * apart.z, FAR), change * change);
    let rates = vec4f(falloff.by_distance, falloff.by_normal, falloff.by_depth, falloff.by_loss);
    let unlike = min(dot(squares, rates), 1e18);
    return 1 / (1 + unlike + unlike * unlike);
}

// The light of a cell's samples, less what shadows take away: a joint bilateral filter on that share.
fn denoised_light(cell: vec2i, own: Sums) -> vec3f {
    let filters = work.filters;
    let guides = guides_of(own);
    var near = Sums(); // under the ambient filter
    var direct = vec2f(); // under the direct one: what is lost, and of what
    for (var down = -DENOISE_RADIUS; down <= DENOISE_RADIUS; down++) {
        let reach = DENOISE_RADIUS - i32(abs(down) == DENOISE_RADIUS); // the corners would count for little
        for (var across = -reach; across <= reach; across++) {
            let offset = vec2i(across, down);
            if any(vec2u(cell + offset) >= vec2u(work.picture.width, work.picture.height)) { continue; }
            let its = film[place_in(work.picture, cell + offset)];
            let other = guides_of(its);
            let apart = other.surface - guides.surface;
            let weight = weight_of(filters.ambient, offset, apart, other.lost - guides.lost);
            near.light += its.light * weight;
            near.lost += its.lost * weight;
            near.direct += its.direct * weight;
            near.direct_lost += its.direct_lost * weight;
            let direct_weight = weight_of(filters.direct, offset, apart, other.direct_lost - guides.direct_lost);
            direct += vec2f(its.direct_lost, its.direct) * direct_weight;
        }
    }
    let near_light = luminance(near.light);
    let near_lost = luminance(near.lost);
    let ambient_share = share_of(near_lost - near.direct_lost, max(near_light - near.direct, 1e-4 * near_light));
    let grey = mix(ambient_share, share_of(direct.x, direct.y), share_of(own.direct, luminance(own.light)));
    // Darkening keeps the hue.
    let kept = 1 - near_lost / max(near_light, 1e-20);
    let wanted = 1 - grey;
    let dimmed = (1 - near.lost / max(near.light, vec3f(1e-20))) * min(share_of(max(wanted, 0), kept), 1);
    let pooled = 1 - dimmed - max(wanted - kept, 0);

    let share = select(pooled, own.lost / max(own.light, vec3f(1e-20)), luminance(own.light) > 0);
    let change = clamp(pooled - share, vec3f(-filters.noise), vec3f(filters.noise));
    return own.light * (1 - share - change * filters.strength);
}

// A wide tent filter, with a narrow one's detail where that stands out from its noise.
@compute @workgroup_size(8, 8)
fn denoise_floor(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.floor.width || id.y >= work.floor.rows { return; }
    let cell = vec2i(id.xy + vec2u(0, work.floor.top));
    let radii = vec2i(work.filters.floor_narrow, work.filters.floor_wide);
    var narrow = vec3f();
    var wide = vec3f();
    for (var down = -radii.y; down <= radii.y; down++) {
        for (var across = -radii.y; across <= radii.y; across++) {
            let shade = floor_film[place_in(work.floor, cell + vec2i(across, down))].sum / work.filters.floor_samples;
            let weights = tent(radii, across) * tent(radii, down);
            narrow += shade * weights.x;
            wide += shade * weights.y;
        }
    }
    let detail = narrow - wide;
    let kept = detail * detail / (detail * detail + work.filters.floor_noise * work.filters.floor_noise);
    floor_film[place_in(work.floor, cell)].denoised = wide + detail * kept;
}

fn tent(radii: vec2i, offset: i32) -> vec2f {
    return vec2f(max(radii + 1 - abs(offset), vec2i())) / vec2f((radii + 1) * (radii + 1));
}
