// A scene on the graphics card, as in motes.renderers.gl.scene. Each pass runs only when its inputs change.

import { evenUniforms } from "./balance.js";
import { Instances } from "./instances.js";
import { Points } from "./points.js";
import { blockerUniforms, facingCamera, lightUniforms } from "./uniforms.js";
import { World } from "./world.js";

const CONTACT_REACH = 2.5; // radii
const TRACED_FLOOR = 0.88; // the grid blurs each shape, which then casts more shadow than it would if traced

export class Stage {
  #inputs = new Map();

  constructor(device, scene, cloud) {
    const { gl } = device;
    Object.assign(this, { device, scene, cloud, world: new World(scene.world) });
    this.points = new Points(gl, cloud);
    this.instances = [];
    this.volume = { ...scene.grid.uniforms, u_grid: device.texture(gl.TEXTURE_3D) };
    // One light more than the scene has, for the moment when a lamp takes over from the first.
    const side = scene.constants.PLANE_TEXELS;
    const width = side * (((scene.lighting.lights.length + 1) >> 2) + 1);
    const sheets = scene.floor ? [...scene.planes, scene.floor] : scene.planes;
    this.bakes = sheets.map(() => device.target(gl.RGBA8, width, side));
    this.softFloor = scene.floor && device.isSoftware && device.target(gl.RGBA8, width, side);
    this.unshadowed = device.target(gl.RGBA8, width, 1);
  }

  /** Bring the card up to date with a view and its lights. `hard` shadows take one ray each. A `fine` picture has contact shading and a soft floor all the same. */
  set(view, { lights, ambient, pooled }, hard, fine) {
    const { scene, cloud, world } = this;
    const lit = lightUniforms(world, lights, scene.shadows !== "hard" && !hard);
    const finish = scene.finishes[view.finish];
    const look = scene.themes[view.theme ?? "own"].uniforms;
    this.view = view;
    this.surface = finish?.surface;
    this.shared = { ...look, ...finish?.look, ...lit, u_ambient: ambient, u_linear: true, u_transparent: scene.seeThrough };
    const evenness = scene.isPlot ? view.shadows * (1 - pooled) : 1;
    if (cloud.paint.even) Object.assign(this.shared, evenUniforms(this.shared, cloud.paint.even, view, lights, evenness));
    const sheets = scene.planes.map((plane) => facingCamera(world, plane, view.camera));
    if (scene.floor) sheets.push(scene.floor);
    const bakeOf = (number) => (view.shadows ? this.bakes[number] : this.unshadowed);
    this.sheets = sheets.map((sheet, number) => ({ ...sheet, u_plane_shadows: bakeOf(number).texture }));

    if (this.#changed("colors", cloud.colors)) this.points.paint(cloud.colors);
    if (this.#changed("radii", cloud.radii)) this.points.resize(cloud.radii);
    if (this.#changed("kinds", cloud.bodies.length, ...cloud.bodies)) {
      for (const each of this.instances) each.release();
      this.instances = cloud.bodies.map((bodies) => new Instances(this.device, bodies));
    }
    if (this.instances.length && this.#changed("bodies", cloud.bodyRadii, view.shadows)) {
      const cell = scene.grid.uniforms.u_grid_place[3];
      for (const [kind, each] of this.instances.entries()) each.resize(cloud.bodyRadii[kind], cell, scene.constants);
      for (const baked of ["grid", "shadows"]) this.#inputs.delete(baked);
    }
    // Volume shadows are exactly what the grid gives. The others are the tracer's, which has more.
    const isTraced = view.shadows && scene.isPlot && scene.shadows !== "volume";
    if (isTraced) this.shared.u_floor_depth *= TRACED_FLOOR;
    this.contact = fine && isTraced && { u_reach: CONTACT_REACH * scene.grid.radius * view.size, u_depths: this.shared.u_depths };
    this.floorSizes = fine && hard && this.softFloor && scene.shadows !== "hard" && lightUniforms(world, lights, true).u_light_size;
    if (view.shadows) this.#castShadows(JSON.stringify([lit.u_light_place, lit.u_light_size]));
  }

  /** Draw the shapes and planes in linear light, with the programs whose names have this `prefix`. */
  drawSurfaces(camera, prefix = "") {
    const { device, scene, view } = this;
    const planes = this.sheets.slice(0, scene.planes.length);
    const blockers = view.shadows ? planes : [];
    const common = { ...this.shared, ...camera };
    let first = 0;
    for (const { count, finish } of scene.batches) {
      const set = device.use(scene.shaders[`${prefix}sphere`], { ...common, ...(this.surface ?? finish), ...blockerUniforms(blockers) });
      this.points.draw(first, (first += count), view.shadows, (point) => set("u_first", point));
    }
    for (const instances of this.instances) {
      let drawn = 0;
      for (const { count, finish } of instances.bodies.batches) {
        const own = { ...(this.surface ?? finish), ...blockerUniforms(blockers), ...instances.textures };
        const set = device.use(scene.shaders[prefix + instances.bodies.program], { ...common, ...own });
        instances.draw(drawn, (drawn += count), (each) => set("u_first", first + each));
      }
      first += drawn;
    }
    for (const [number, plane] of planes.entries()) {
      const others = blockerUniforms(blockers.filter((other) => other !== plane));
      device.fill(scene.shaders[`${prefix}plane`], { ...common, ...plane, ...others, u_first: first + number });
    }
  }

  /** Lay summed samples over the backdrop. */
  compose(camera, u_surfaces, u_samples) {
    const floor = this.scene.floor && this.view.shadows ? this.sheets.at(-1) : null;
    const own = { u_surfaces, u_samples, u_floor: Boolean(floor), ...(this.floorSizes && { u_plane_shadows: this.softFloor.texture }) };
    this.device.fill(this.scene.shaders.compose, { ...this.shared, ...camera, ...floor, ...own });
  }

  release() {
    this.points.release();
    for (const each of this.instances) each.release();
    this.device.gl.deleteTexture(this.volume.u_grid);
    for (const bake of [...this.bakes, this.unshadowed, this.softFloor].filter(Boolean)) bake.release();
  }

  #castShadows(lights) {
    const { device, device: { gl }, scene: { shaders }, cloud: { grid }, volume } = this;
    if (this.#changed("grid", grid)) {
      // Half floats can be filtered with no extension, and may be given as single ones.
      gl.bindTexture(gl.TEXTURE_3D, volume.u_grid);
      gl.texImage3D(gl.TEXTURE_3D, 0, gl.R16F, ...grid.shape, 0, gl.RED, gl.FLOAT, grid.values);
      device.use(shaders.occlusion, volume);
      this.points.march("occlusion", 4);
      for (const each of this.instances) each.march("occlusion", 4);
    }
    const relit = this.#changed("shadows", grid, lights);
    if (relit) {
      device.use(shaders.shadow, { ...this.shared, ...volume });
      this.points.march("shadows", 16);
      for (const each of this.instances) each.march("shadows", 16);
    }
    this.sheets.forEach((sheet, number) => {
      const whole = this.#changed(`sheet ${number}`, grid, String(sheet.u_plane_normal));
      const sizes = number === this.scene.planes.length && this.floorSizes;
      if (!(this.#changed(`sizes ${number}`, String(sizes)) || whole || relit)) return;
      this.#bake(this.bakes[number], { ...sheet, u_interleaved: Boolean(sizes), ...(sizes && { u_light_size: sizes }) }, whole);
      if (!sizes) return;
      this.softFloor.use();
      device.fill(shaders.soften, sheet);
    });
  }

  /** The first channel is the sky's shadow, which no light changes. It is masked, and not marched. */
  #bake(target, sheet, withSky) {
    const { device, device: { gl }, scene } = this;
    const keepSky = !withSky && this.shared.u_light_count < 4;
    target.use();
    gl.colorMask(!keepSky, true, true, true);
    device.fill(scene.shaders.bake, { ...this.shared, ...this.volume, ...sheet, ...(keepSky && { u_reach: 0 }) });
    gl.colorMask(true, true, true, true);
  }

  #changed(name, ...inputs) {
    const before = this.#inputs.get(name);
    this.#inputs.set(name, inputs);
    return !before || inputs.some((input, place) => input !== before[place]);
  }
}
