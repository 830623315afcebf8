// The sampler of motes.kernels.sampler, which names its sources, number for number.

const TURN = 4294967296.0; // a whole turn in fixed point, where sums wrap round exactly

// A point on the unit disc, from a lattice over pixels and samples that the seed shifts.
fn disc_sample(pixel: vec2u, sample: u32) -> vec2f {
    let steps = vec3u(sample, pixel);
    let at = vec2f(bitcast<vec2i>(vec2u(dot(steps, U_STEPS), dot(steps, V_STEPS)) + setting.seed)) / TURN;
    return to_disc(vec2f(2 * abs(at.x), at.y));
}

fn to_disc(square: vec2f) -> vec2f {
    return sqrt(square.x) * on_circle(square.y);
}

// A cosine-weighted direction: the normal plus a point just inside the unit sphere.
fn cosine_direction(normal: vec3f, disc: vec2f) -> vec3f {
    let square = dot(disc, disc);
    return unit(normal + 0.9999 * vec3f(disc * 2 * sqrt(max(1 - square, 0)), 1 - 2 * square));
}

// A sample's place in one sequence for the whole picture, with its bits reversed.
fn sample_key(pixel: vec2u, sample: u32, samples: u32) -> u32 {
    var spread = (pixel | (pixel << vec2u(8))) & vec2u(0x00FF00FF);
    spread = (spread | (spread << vec2u(4))) & vec2u(0x0F0F0F0F);
    spread = (spread | (spread << vec2u(2))) & vec2u(0x33333333);
    spread = (spread | (spread << vec2u(1))) & vec2u(0x55555555);
    return reverseBits(((spread.x | (spread.y << 1)) << firstLeadingBit(2 * samples - 1)) + sample);
}

// Two numbers in 0..1: the Sobol sequence, shuffled and Owen-scrambled.
fn sobol(key: u32, dimension: i32) -> vec2f {
    let index = reverseBits(permute(key, salt(3 * dimension)));
    var second = index ^ ((index >> 1) & 0x55555555);
    second ^= (second >> 2) & 0x33333333;
    second ^= (second >> 4) & 0x0F0F0F0F;
    second ^= (second >> 8) & 0x00FF00FF;
    second ^= second >> 16;
    let u = reverseBits(permute(index, salt(3 * dimension + 1)));
    return vec2f(fraction(u), fraction(reverseBits(permute(second, salt(3 * dimension + 2)))));
}

// Random bits for one ray of a sample.
fn ray_key(key: u32, dimension: i32) -> u32 {
    return murmur(key ^ salt(~dimension));
}

// A number in 0..1 that is unrelated to any other pair's.
fn hashed(key: u32, number: u32) -> f32 {
    return fraction(murmur(key + number * 0x9E3779B9));
}

fn permute(number: u32, by: u32) -> u32 {
    var bits = number + by;
    bits ^= bits * 0x6C50B47C;
    bits ^= bits * 0xB82F1E52;
    bits ^= bits * 0xC7AFE638;
    return bits ^ (bits * 0x8D22F6E6);
}

fn murmur(number: u32) -> u32 {
    var bits = (number ^ (number >> 16)) * 0x85EBCA6B;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35;
    return bits ^ (bits >> 16);
}

fn fraction(bits: u32) -> f32 {
    return f32(bits >> 8) / 16777216;
}

// This is worked out in signed 64-bit numbers, each held as its low and its high word.
fn salt(stream: i32) -> u32 {
    let low = setting.seed.x + u32(stream);
    let high = setting.seed.y + u32(stream >> 31) + u32(low < setting.seed.x);
    let mixed = long_product(vec2u(low, high), vec2u(0x4F6CDD1D, 0x2545F491));
    let shifted = vec2u((mixed.x >> 29) | (mixed.y << 3), u32(i32(mixed.y) >> 29));
    return long_product(mixed ^ shifted, vec2u(0x4C957F2D, 0x5851F42D)).y;
}

fn long_product(a: vec2u, b: vec2u) -> vec2u {
    let parts = vec2u(a.x & 0xFFFF, a.x >> 16).xxyy * vec2u(b.x & 0xFFFF, b.x >> 16).xyxy;
    let middle = (parts.x >> 16) + (parts.y & 0xFFFF) + parts.z;
    return vec2u(a.x * b.x, parts.w + (parts.y >> 16) + (middle >> 16) + a.x * b.y + a.y * b.x);
}
