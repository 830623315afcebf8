// Small functions of numbers, vectors and colours.

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

fn squared(vector: vec3f) -> f32 {
    return dot(vector, vector);
}

// As `normalize`, but 0 stays 0.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(squared(vector), 1e-36));
}

// Fit to divide by.
fn nonzero(number: f32) -> f32 {
    return select(number, 1e-20, abs(number) < 1e-20);
}

// The point `at` in the plane across a unit axis (Duff and others, 2017).
fn in_tangent_plane(axis: vec3f, at: vec2f) -> vec3f {
    let side = select(1.0, -1.0, axis.z < 0);
    let a = -1 / (side + axis.z);
    let b = axis.x * axis.y * a;
    let first = vec3f(1 + side * axis.x * axis.x * a, side * b, -side * axis.x);
    return first * at.x + vec3f(b, side + axis.y * axis.y * a, -axis.y) * at.y;
}

// The cosine and the sine, by Taylor's series. A driver's own need only be right to 11 bits.
fn on_circle(turns: f32) -> vec2f {
    let both = vec2f(turns, turns - 0.25);
    let x = (0.25 - abs(both - floor(both + 0.5))) * TAU;
    let x2 = x * x;
    return x * (1 + x2 * (-1.0 / 6 + x2 * (1.0 / 120 + x2 * (-1.0 / 5040 + x2 / 362880))));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, LUMINANCE);
}

fn decode_srgb(color: vec3f) -> vec3f {
    let curve = pow((max(color, vec3f()) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, color / 12.92, color <= vec3f(0.04045));
}

fn encode_srgb(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(clamp(light, vec3f(1e-3), vec3f(1)), vec3f(1 / 2.4)) - 0.055;
    return select(curve, max(light, vec3f()) * 12.92, light <= vec3f(0.0031308));
}
