// Camera rays, as in motes.kernels.camera.

struct Ray {
    origin: vec3f,
    direction: vec3f, // unit
}

fn pinhole_ray(pixel: vec2u, sample: u32) -> Ray {
    let camera = setting.camera;
    let within = vec2f(sample * vec2u(PIXEL_STEP * TURN) + 0x80000000) / TURN;
    let at = (vec2f(pixel) - camera.middle) + within;
    let across = camera.right * at.x + camera.down * at.y;
    let direction = select(unit(camera.forward + across), camera.forward, camera.parallel != 0);
    return Ray(camera.start + across * camera.spacing, direction);
}

// Through the thin lens. Samples lie on Vogel's spiral, and the first at its centre.
fn camera_ray(pixel: vec2u, sample: u32) -> Ray {
    let camera = setting.camera;
    let ray = pinhole_ray(pixel, sample);
    if camera.lens.x == 0 || sample == 0 { return ray; }
    let turns = f32(sample * u32(GOLDEN_TURN * TURN)) / TURN + camera.lens.y;
    let at = camera.lens.x * to_disc(vec2f((f32(sample) + 0.5) / f32(setting.samples), turns));
    let shift = camera.axes[0] * at.x - camera.axes[1] * at.y;
    let slope = ray.direction / dot(ray.direction, camera.forward);
    return Ray(ray.origin + shift * (1 - camera.t_min / camera.focus), unit(slope - shift / camera.focus));
}

// How far a camera ray has come when it reaches its origin.
fn camera_t_min(direction: vec3f) -> f32 {
    return setting.camera.t_min / dot(direction, setting.camera.forward);
}

// What the denoiser tells surfaces apart by: their normals across the picture, and depth.
fn camera_guide(point: vec3f, normal: vec3f) -> vec3f {
    let camera = setting.camera;
    return vec3f(dot(normal, camera.axes[0]), dot(normal, camera.axes[1]), dot(point - camera.look_at, camera.forward));
}
