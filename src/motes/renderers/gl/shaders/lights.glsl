// The scene's lights. Colours are linear and include the intensity.

uniform int u_light_count;
uniform vec4 u_light_place[MAX_LIGHTS];  // (position, 1), or (unit direction towards it, 0)
uniform vec4 u_light_color[MAX_LIGHTS];  // (colour, 1 / falloff); 0 there means no falloff
uniform float u_light_size[MAX_LIGHTS];  // its radius, or if distant the tangent of its half angle

const float ENDLESS = 1e30;

// The unit direction from `point` to a light, and the distance.
vec4 towards_light(int light, vec3 point) {
    vec4 place = u_light_place[light];
    if (place.w == 0.0) return vec4(place.xyz, ENDLESS);
    float range = max(distance(place.xyz, point), 1e-15);
    return vec4((place.xyz - point) / range, range);
}

vec3 arriving(int light, float range) {
    float far = u_light_place[light].w * range * u_light_color[light].a;
    return u_light_color[light].rgb / (1.0 + far * far);
}

// The luminance of all the lights, undimmed.
float full_light() {
    float total = 0.0;
    for (int light = 0; light < u_light_count; light++) {
        total += dot(u_light_color[light].rgb, LUMINANCE);
    }
    return total;
}
