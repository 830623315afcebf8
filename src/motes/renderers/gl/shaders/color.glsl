// Skies, tone mapping and the sRGB curve.

uniform bool u_clamp;  // clamp bright light, rather than roll it off

vec3 to_linear(vec3 srgb) {
    vec3 curved = pow((srgb + 0.055) / 1.055, vec3(2.4));
    return mix(curved, srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    vec3 curved = 1.055 * pow(max(linear, 1e-9), vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 tone_map(vec3 color) {
    if (u_clamp) return clamp(color, 0.0, 1.0);
    float peak = max(max(color.r, color.g), max(color.b, TONE_KNEE));
    float excess = peak - TONE_KNEE, room = 1.0 - TONE_KNEE;
    float rolled = TONE_KNEE + room * excess / (excess + room);
    return rolled * mix(vec3(1), color / peak, 1.0 / (1.0 + TONE_BLEACH * (peak - rolled)));
}

// A gradient's columns are its linear ground, horizon and zenith colours, and its unit up.
vec3 sky(mat4x3 gradient, vec3 direction) {
    float height = dot(direction, gradient[3]), rest = 1.0 - abs(height);
    return mix(height > 0.0 ? gradient[2] : gradient[0], gradient[1], rest * rest * rest);
}
