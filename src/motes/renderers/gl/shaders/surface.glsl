// The light model of motes.reference.shading, with shadows from the grid and with reflections
// that see only the environment. The file that includes this one defines shadow_of().

#include "camera.glsl"
#include "color.glsl"
#include "lights.glsl"

uniform vec4 u_material;  // diffuse, specular, shininess, reflectance
uniform bool u_metal;
uniform bool u_flat;
uniform float u_ambient;
uniform mat4x3 u_environment;  // as in sky(); all zeros for no reflections
uniform int u_blocker_count;
uniform vec4 u_blockers[MAX_PLANES];  // opaque planes, where dot(blocker, vec4(x, 1)) is 0
// False writes finished sRGB, for the screen. True writes linear light, for a float target whose
// samples are summed and then finished by compose.frag.
uniform bool u_linear;
uniform uint u_first;  // the number of this draw call's first sphere, or of its plane, from 0

layout(location = 0) out vec4 o_color;
layout(location = 1) out uvec2 o_hit;  // RG32UI, optional: 1 + that number, and the distance's bits

float shadow_of(int light, vec3 point);

bool blocked(vec3 point, vec4 towards) {
    for (int blocker = 0; blocker < u_blocker_count; blocker++) {
        float height = dot(u_blockers[blocker], vec4(point, 1));
        float climb = dot(u_blockers[blocker].xyz, towards.xyz);
        if (height * climb < 0.0 && abs(height) < abs(climb) * towards.w) return true;
    }
    return false;
}

// `normal` faces the ray, whose unit `direction` leads to `point`.
vec3 shade(vec3 point, vec3 normal, vec3 direction, vec3 albedo, float occlusion) {
    float facing = clamp(-dot(normal, direction), 0.0, 1.0);
    vec3 mirrored = reflect(direction, normal);
    vec3 tint = u_metal ? albedo : vec3(1);

    float rim = u_flat ? 1.0 : 1.0 - AMBIENT_RIM * (1.0 - facing);
    vec3 irradiance = vec3(u_ambient * rim * (1.0 - (1.0 - AMBIENT_KEPT) * occlusion));
    vec3 highlight = vec3(0);
    for (int light = 0; light < u_light_count; light++) {
        vec4 towards = towards_light(light, point);
        float cosine = u_flat ? 1.0 : dot(normal, towards.xyz);
        if (cosine <= 0.0 || blocked(point, towards)) continue;
        vec3 color = arriving(light, towards.w) * (1.0 - shadow_of(light, point));
        irradiance += color * cosine;
        highlight += color * pow(clamp(dot(mirrored, towards.xyz), 1e-9, 1.0), u_material.z);
    }
    // In full light, a flat surface is exactly its colour.
    if (u_flat) irradiance /= max(u_ambient + full_light(), 1e-30);

    float reflectance = u_material.w;
    float grazing = reflectance > 0.0 ? pow(max(1.0 - facing, 1e-6), 5.0) : 0.0;  // Schlick
    vec3 fresnel = mix(reflectance * tint, vec3(1), grazing);
    float unreflected = (1.0 - reflectance) * (1.0 - grazing);
    return unreflected * u_material.x * albedo * irradiance + u_material.y * tint * highlight
        + fresnel * sky(u_environment, mirrored);
}

void write_hit(vec3 light, uint number, float reach) {
    o_color = vec4(u_linear ? light : to_srgb(tone_map(light)), 1);
    o_hit = uvec2(u_first + number + 1u, floatBitsToUint(reach));
    gl_FragDepth = to_depth(reach);
}
