// The light model of motes.reference.shading, with shadows from the grid and with reflections
// that see only the environment. A shape's file defines shadow_of(), and write_hit() comes from
// opaque.glsl or translucent.glsl.

#include "camera.glsl"
#include "color.glsl"
#include "lights.glsl"

uniform vec4 u_material;  // diffuse, specular, shininess, reflectance
uniform bool u_metal;
uniform bool u_flat;
uniform float u_ambient;
uniform float u_interreflection;
uniform float u_unshaded;  // the share of a white surface's colour that shows under any light
uniform vec3 u_depths;  // the shares of light that a silhouette, occlusion and a shadow can take
uniform mat4x3 u_environment;  // as in sky(); all zeros for no reflections
uniform int u_blocker_count;
uniform vec4 u_blockers[MAX_PLANES];  // opaque planes, where dot(blocker, vec4(x, 1)) is 0
uniform uint u_first;  // how many surfaces come before this draw call's

struct Hit {
    uint place;  // in the draw call
    float t;
    vec3 point;
    vec3 normal;     // facing the ray
    vec3 direction;  // of the ray, unit
    vec3 albedo;
    float opacity;
    float occlusion;
};

float shadow_of(int light, vec3 point);
void write_hit(Hit hit);

// Surfaces are numbered from 1, in the order drawn.
uint number_of(Hit hit) {
    return u_first + hit.place + 1u;
}

// One light's byte of what shadow.vert wrote.
float unpack_shadow(uvec4 shadows, int light) {
    return float((shadows[light >> 2] >> (8 * (light & 3))) & 255u) / 255.0;
}

bool blocked(vec3 point, vec4 towards) {
    for (int blocker = 0; blocker < u_blocker_count; blocker++) {
        float height = dot(u_blockers[blocker], vec4(point, 1));
        float climb = dot(u_blockers[blocker].xyz, towards.xyz);
        if (height * climb < 0.0 && abs(height) < abs(climb) * towards.w) return true;
    }
    return false;
}

vec3 shade(Hit hit) {
    vec3 point = hit.point, normal = hit.normal, direction = hit.direction, albedo = hit.albedo;
    float facing = clamp(-dot(normal, direction), 0.0, 1.0);
    vec3 mirrored = reflect(direction, normal);
    vec3 tint = u_metal ? albedo : vec3(1);

    float rim = u_flat ? 1.0 : 1.0 - u_depths.x * (1.0 - facing);
    float brightest = max(max(albedo.r, albedo.g), max(albedo.b, 1e-9));
    vec3 bounced = BOUNCED_AMBIENT * albedo * inversesqrt(brightest);
    vec3 kept = mix(vec3(AMBIENT_KEPT), bounced, u_interreflection);
    vec3 irradiance = u_ambient * rim * (1.0 - (1.0 - kept) * (u_depths.y * hit.occlusion));
    vec3 highlight = vec3(0);
    for (int light = 0; light < u_light_count; light++) {
        vec4 towards = towards_light(light, point);
        float cosine = u_flat ? 1.0 : dot(normal, towards.xyz);
        if (cosine <= 0.0) continue;
        float shadow = blocked(point, towards) ? 1.0 : shadow_of(light, point);
        vec3 color = arriving(light, towards.w) * (1.0 - u_depths.z * shadow);
        irradiance += color * cosine;
        highlight += color * pow(clamp(dot(mirrored, towards.xyz), 1e-9, 1.0), u_material.z);
    }
    // In full light, a flat surface is exactly its colour.
    if (u_flat) irradiance /= max(u_ambient + full_light(), 1e-30);
    irradiance = mix(irradiance, vec3(1), u_unshaded * dot(albedo, LUMINANCE));

    float reflectance = u_material.w;
    float grazing = reflectance > 0.0 ? pow(max(1.0 - facing, 1e-6), 5.0) : 0.0;  // Schlick
    vec3 fresnel = mix(reflectance * tint, vec3(1), grazing);
    float unreflected = (1.0 - reflectance) * (1.0 - grazing);
    return unreflected * u_material.x * albedo * irradiance + u_material.y * tint * highlight
        + fresnel * sky(u_environment, mirrored);
}
