// Direct lighting with Whitted's mirrors, for "off", "hard" and "soft", as in
// motes.kernels.integrators.direct. Each function casts a vertex's next ray, if it has one left.

fn direct_vertex() {
    let at = path.at;
    let lobes = lobes_at(at);
    while path.turn < setting.light_count {
        let lit = illumination(setting.lights[path.turn], at.point);
        let light = path.throughput * direct_light(at, lobes, lit);
        path.turn++;
        path.sums.light += light;
        path.sums.direct += select(0, luminance(light), setting.direct_apart != 0);
        if setting.shadows != OFF && cosine_to(at, lit) > 0 {
            cast_to_light(lit, light * setting.shadow_depth);
            return;
        }
    }
    if path.turn == setting.light_count {
        let light = path.throughput * ambient_light(at, lobes);
        path.turn++;
        path.sums.light += light + path.throughput * lobes.unshaded;
        if setting.shadows == SOFT {
            cast_to_sky(setting.contact_distance, light * (1 - kept_ambient(at.albedo)) * setting.occlusion_depth);
            return;
        }
    }
    path.throughput *= lobes.fresnel;
    if path.bounce < setting.bounces && largest(path.throughput) >= MIN_THROUGHPUT {
        cast_onward(unit(lobes.mirrored), FIRST_BOUNCE + i32(path.bounce));
    }
}

fn floor_vertex() {
    while path.turn < setting.light_count {
        let lit = illumination(setting.lights[path.turn], path.at.point);
        path.turn++;
        if cosine_to(path.at, lit) > 0 {
            cast_to_light(lit, vec3f(FLOOR_SHADOW * luminance(lit.radiance) / nonzero(light_power)));
            return;
        }
    }
    if path.turn == setting.light_count && setting.shadows == SOFT {
        path.turn++;
        cast_to_sky(setting.occlusion_distance, vec3f(FLOOR_OCCLUSION));
    }
}

fn cast_to_light(lit: Illumination, stake: vec3f) {
    let way = select(vec4f(lit.towards, lit.distance), sample_light(lit, path.disc), setting.shadows == SOFT);
    cast_shadow(SHADOW_RAYS, way, path.threshold, stake);
}

// When the lights' rays are lucky this one is not, so that their noise cancels.
fn cast_to_sky(distance: f32, stake: vec3f) {
    let way = vec4f(cosine_direction(path.at.normal, path.disc), distance);
    cast_shadow(OCCLUSION_RAYS, way, max(0.9999999 - path.threshold, 0), stake);
}
