// From the film to bytes, as in motes.kernels.film.resolve.

// Three planes of the band's own rows: 8-bit sRGB with straight alpha, shapes' numbers, and depths.
@group(0) @binding(10) var<storage, read_write> picture: array<u32>;

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(work.picture.width, work.own.y - work.own.x);
    if any(id.xy >= size) { return; }
    let cell = id.xy + vec2u(0, work.own.x);
    let sums = film[place_in(work.picture, vec2i(cell))];
    var light = sums.light - sums.lost;
    if work.filters.strength > 0 && sums.coverage > 0 { light = denoised_light(vec2i(cell), sums); }
    let color = tone_map(max(light, vec3f()) / max(sums.coverage, 1e-9));
    let background = sky_color(setting.backdrop, pinhole_ray(cell * work.picture.block, 0u).direction);
    let rgba = compose(color, min(sums.coverage / f32(work.stop), 1), floor_shade(cell), background);

    let at = id.y * size.x + id.x;
    picture[at] = dot(vec4u(saturate(rgba) * 255 + 0.5), vec4u(1, 0x100, 0x10000, 0x1000000));
    picture[at + size.x * size.y] = u32(sums.row);
    picture[at + 2 * size.x * size.y] = bitcast<u32>(sums.depth);
}

fn tone_map(color: vec3f) -> vec3f {
    if setting.rolloff == 0 { return min(color, vec3f(1)); }
    let peak = max(largest(color), TONE_KNEE);
    let excess = peak - TONE_KNEE;
    let rolled = TONE_KNEE + (1 - TONE_KNEE) * excess / (excess + 1 - TONE_KNEE);
    let kept = 1 / (1 + TONE_BLEACH * (peak - rolled));
    return rolled * (color * (kept / peak) + (1 - kept));
}

// The floor's film may be coarser, and is interpolated.
fn floor_shade(cell: vec2u) -> vec3f {
    if work.floor.rows == 0 { return vec3f(); }
    let spacing = work.floor.block / work.picture.block;
    let corner = vec2i(cell / spacing);
    let within = vec2f(cell % spacing) / f32(spacing);
    let upper = mix(floor_at(corner), floor_at(corner + vec2i(1, 0)), within.x);
    let lower = mix(floor_at(corner + vec2i(0, 1)), floor_at(corner + 1), within.x);
    let shade = mix(upper, lower, within.y);
    // The hue filters only the light that is left, so that a deep shadow is no more vivid.
    let depth = dot(setting.floor_tint, vec3f(1)) / 3;
    let grey = saturate(shade * depth);
    return saturate(grey + (1 - grey) * shade * (setting.floor_tint - depth));
}

fn floor_at(cell: vec2i) -> vec3f {
    return floor_film[place_in(work.floor, cell)].denoised;
}

fn compose(color: vec3f, coverage: f32, shade: vec3f, background: vec3f) -> vec4f {
    if setting.transparent == 0 { return vec4f(encode_srgb(mix(background * (1 - shade), color, coverage)), 1); }
    // Other programs blend in sRGB, so this gives the same shadow there, over white.
    let ground = select(encode_srgb(1 - shade), vec3f(1), shade == vec3f());
    let passed = -largest(-ground);
    let alpha = mix(1 - passed, 1, coverage);
    return vec4f(mix(ground - passed, encode_srgb(color), coverage) / max(alpha, 1e-30), alpha);
}
