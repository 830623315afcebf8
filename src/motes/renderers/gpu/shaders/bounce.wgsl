// The path tracer, for "bounce", as in motes.kernels.integrators.path: next-event estimation and
// Russian roulette. A path starts with all of its unshadowed light lost, and wins back what it gathers.

// The sampler's dimensions for each bounce. A light has one for its disc and one for opacity.
const DIRECTION = 0;
const ROULETTE = 1;
const SKYLIGHT = 2;
const LIGHTS = 3;
const DIMENSIONS = LIGHTS + 2 * MAX_LIGHTS;
// Russian roulette spares a path with this much throughput, and all that have yet to bounce.
const SPARED = 0.25;

// Returns what the light is worth in the sums.
fn gather(light: vec3f) -> vec3f {
    let worth = path.scale * path.throughput * light;
    path.sums.lost -= worth;
    return worth;
}

// Cast a vertex's next ray, if it has one left.
fn bounce_vertex() {
    // Flat is a look, and not a way to pass light on: it could give more than it takes.
    if path.diffused != 0 { path.at.material.flat = 0u; }
    let at = path.at;
    let lobes = lobes_at(at);
    let dimension = FIRST_BOUNCE + i32(path.bounce) * DIMENSIONS;
    while path.turn < setting.light_count {
        let lit = illumination(setting.lights[path.turn], at.point);
        let own = dimension + LIGHTS + 2 * i32(path.turn);
        path.turn++;
        if cosine_to(at, lit) > 0 {
            let way = sample_light(lit, to_disc(sobol(path.key, own)));
            cast_shadow(SHADOW_RAYS, way, sobol(path.key, own + 1).x, gather(direct_light(at, lobes, lit)));
            return;
        }
    }
    if path.turn > setting.light_count { return; }
    path.turn++;
    let diffused = cosine_direction(at.normal, to_disc(sobol(path.key, dimension + DIRECTION)));
    let goes_on = path.bounce < setting.bounces;
    let luck = sobol(path.key, dimension + select(SKYLIGHT, ROULETTE, goes_on));
    if goes_on {
        scatter(lobes, diffused, luck, dimension);
        return;
    }
    let stake = gather(lobes.diffuse * setting.ambient);
    if path.bounce < LONG_PATH { cast_shadow(OCCLUSION_RAYS, vec4f(diffused, FAR), luck.x, stake); }
}

// Choose the mirror or the diffuse lobe by their weights, and play Russian roulette.
fn scatter(lobes: Lobes, diffused: vec3f, luck: vec2f, dimension: i32) {
    let mirrored = largest(lobes.fresnel);
    let scattered = largest(lobes.diffuse);
    let chance = select(mirrored / max(mirrored + scattered, 1e-30), 1, scattered == 0);
    let mirrors = luck.x < chance;
    let weight = path.throughput * select(lobes.diffuse, lobes.fresnel, mirrors) / select(1 - chance, chance, mirrors);
    let survival = min(largest(weight) * select(1 / SPARED, 1e9, path.bounce == 0), 1);
    if luck.y >= survival { return; }
    path.throughput = weight / survival;
    path.mirrored = u32(mirrors);
    path.diffused |= u32(!mirrors);
    cast_onward(select(diffused, unit(lobes.mirrored), mirrors), dimension);
}
