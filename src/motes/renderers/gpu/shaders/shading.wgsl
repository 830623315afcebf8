// The light model before shadows. motes.reference is its specification.

struct Interaction {
    point: vec3f, // just clear of the surface
    row: i32, // of a shape, or NO_ROW
    normal: vec3f,
    opacity: f32,
    albedo: vec3f,
    incoming: vec3f, // the ray's direction
    @align(16) material: Material,
}

// What a ray hit, having come `t_min` before its origin.
fn interact(ray: Ray, hit: Hit, t_min: f32) -> Interaction {
    if hit.surface <= FIRST_PLANE {
        let plane = setting.planes[FIRST_PLANE - hit.surface];
        let point = onto_plane(plane.normal, plane.height, ray, hit.distance);
        let surface = plain_surface(point, plane.normal, ray, 2 * largest(abs(point)) + 1e-3);
        let albedo = plane_albedo(plane, point, t_min + hit.distance);
        return Interaction(surface.point, NO_ROW, surface.normal, 1, albedo, ray.direction, plane.material);
    }
    let tree = setting.trees[hit.surface];
    let surface = surface_of(tree.kind, shape_in(tree, hit.slot), ray, hit.distance);
    let look = look_of(tree, hit.slot);
    let albedo = decode_srgb(look.srgb + surface.tint);
    let material = material_numbered(look.material);
    return Interaction(surface.point, look.row, surface.normal, look.opacity, albedo, ray.direction, material);
}

// What shadow rays pass through. A flat shape has no dark side, nor a shadow on itself.
fn own_shape(at: Interaction) -> i32 {
    return select(NO_ROW, at.row, at.material.flat != 0);
}

// How a surface answers light.
struct Lobes {
    diffuse: vec3f,
    unshaded: vec3f, // what shows under any light
    specular: vec3f, // the Phong highlight, about `mirrored`
    fresnel: vec3f, // the share that is mirrored
    mirrored: vec3f,
    edge: f32, // 0 head-on, and 1 at a silhouette
}

// The luminance of all lights together.
var<private> light_power: f32;

fn sum_lights() {
    for (var number = 0u; number < setting.light_count; number++) {
        light_power += luminance(setting.lights[number].radiance);
    }
}

fn lobes_at(at: Interaction) -> Lobes {
    let material = at.material;
    let edge = 1 + dot(at.normal, at.incoming);
    let grazing = select(0, (edge * edge) * (edge * edge) * edge, material.reflectance > 0);
    let tint = select(vec3f(1), at.albedo, material.metal != 0);
    let fresnel = mix(material.reflectance * tint, vec3f(1), grazing);

    // In full light, a flat surface is exactly its colour.
    let full = setting.ambient + light_power;
    let exposure = 1 / select(1, full, material.flat != 0 && full > 0);
    let scattered = at.albedo * ((1 - material.reflectance) * (1 - grazing) * material.diffuse);
    let share = setting.unshaded * luminance(at.albedo);
    let diffuse = scattered * (exposure * (1 - share));
    return Lobes(diffuse, scattered * share, tint * material.specular, fresnel, reflect(at.incoming, at.normal), edge);
}

fn ambient_light(at: Interaction, lobes: Lobes) -> vec3f {
    let is_even = at.material.flat != 0 || setting.shadows == BOUNCE;
    return lobes.diffuse * (setting.ambient * select(1 - setting.rim * lobes.edge, 1, is_even));
}

// The share of ambient light that no occlusion takes away.
fn kept_ambient(albedo: vec3f) -> vec3f {
    let bounced = albedo * (BOUNCED_AMBIENT * inverseSqrt(max(largest(albedo), 1e-9)));
    return mix(vec3f(AMBIENT_KEPT), bounced, setting.interreflection);
}

// A light as a point sees it.
struct Illumination {
    towards: vec3f,
    distance: f32,
    radiance: vec3f, // on arrival
    spread: f32, // its radius over its distance
}

fn illumination(light: Light, point: vec3f) -> Illumination {
    if light.distant != 0 { return Illumination(light.place, FAR, light.radiance, light.size); }
    let square = max(squared(light.place - point), 1e-30);
    let distance = sqrt(square);
    let dimmed = light.radiance / (1 + square * light.dimming);
    return Illumination((light.place - point) / distance, distance, dimmed, light.size / distance);
}

// The direction and distance to a point on the light's disc.
fn sample_light(lit: Illumination, disc: vec2f) -> vec4f {
    let direction = lit.towards + in_tangent_plane(lit.towards, disc) * lit.spread;
    return vec4f(unit(direction), min(lit.distance * length(direction), FAR));
}

fn cosine_to(at: Interaction, lit: Illumination) -> f32 {
    return select(dot(at.normal, lit.towards), 1, at.material.flat != 0);
}

// What a surface sends on of one light: Lambert's term and Phong's.
fn direct_light(at: Interaction, lobes: Lobes, lit: Illumination) -> vec3f {
    let cosine = cosine_to(at, lit);
    let aligned = dot(lobes.mirrored, lit.towards);
    let highlight = select(0, pow(max(aligned, 1e-30), at.material.shininess), aligned > 0);
    return select(vec3f(), lit.radiance * (lobes.diffuse * cosine + lobes.specular * highlight), cosine > 0);
}

fn sky_color(sky: Sky, direction: vec3f) -> vec3f {
    let height = dot(direction, sky.up);
    let pole = select(sky.ground, sky.zenith, height > 0);
    let level = 1 - abs(height);
    return pole + (sky.horizon - pole) * (level * level * level);
}

// What a surface would send back along its ray if there were nothing else in the scene.
fn unshadowed_light(at: Interaction) -> vec3f {
    let lobes = lobes_at(at);
    var total = ambient_light(at, lobes) + lobes.unshaded;
    for (var number = 0u; number < setting.light_count; number++) {
        total += direct_light(at, lobes, illumination(setting.lights[number], at.point));
    }
    return total + lobes.fresnel * sky_color(setting.surroundings, lobes.mirrored);
}
