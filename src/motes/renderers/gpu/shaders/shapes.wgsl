// How a ray meets each kind of shape, and the surface there. The fields and the numerical methods
// are those of motes.kernels.shapes, which gives the reason for each step.

const MISS = -1.0; // a distance. Any that is not above 0 is a miss.

struct Shape {
    center: vec3f,
    radius: f32, // of a ball that holds it
    fields: u32, // how many it has
    words: array<vec4f, 8>, // which hold them
}

struct Surface {
    point: vec3f, // just clear of it
    normal: vec3f, // on the side that the ray came from
    tint: vec3f, // what is added to the shape's sRGB colour here
}

fn address_of(tree: Tree, slot: u32) -> u32 {
    return tree.shapes + slot * ((tree.fields + 7) / 4);
}

fn ball_in(tree: Tree, slot: u32) -> Shape {
    let ball = floats(address_of(tree, slot));
    return Shape(ball.xyz, ball.w, 0, array<vec4f, 8>());
}

// The words are read one by one, for an array that a loop indexes cannot stay in registers.
fn shape_in(tree: Tree, slot: u32) -> Shape {
    let at = address_of(tree, slot) + 1;
    var shape = ball_in(tree, slot);
    shape.fields = tree.fields;
    if tree.fields > 0 { shape.words[0] = floats(at); }
    if tree.fields > 4 { shape.words[1] = floats(at + 1); }
    if tree.fields > 8 { shape.words[2] = floats(at + 2); }
    if tree.fields > 12 { shape.words[3] = floats(at + 3); }
    if tree.fields > 16 { shape.words[4] = floats(at + 4); }
    if tree.fields > 20 { shape.words[5] = floats(at + 5); }
    if tree.fields > 24 { shape.words[6] = floats(at + 6); }
    if tree.fields > 28 { shape.words[7] = floats(at + 7); }
    return shape;
}

fn field(shape: Shape, number: u32) -> f32 {
    return shape.words[number / 4][number % 4];
}

fn vector(shape: Shape, first: u32) -> vec3f {
    return vec3f(field(shape, first), field(shape, first + 1), field(shape, first + 2));
}

fn vectors(shape: Shape, first: u32) -> mat3x3f {
    return mat3x3f(vector(shape, first), vector(shape, first + 3), vector(shape, first + 6));
}

// With room for rounding.
fn touches_ball(shape: Shape, ray: Ray, t_max: f32) -> bool {
    let near = approach(shape, ray);
    let reach = 1.001 * shape.radius + 8 * ROUNDING * (largest(abs(shape.center)) + abs(near.along) + 1);
    return shape.radius > 0 && squared(near.offset) <= reach * reach && near.along > -reach && near.along - reach <= t_max;
}

fn intersect(kind: u32, shape: Shape, ray: Ray) -> f32 {
    switch kind {
        case SPHERE: { return intersect_sphere(shape, ray); }
        case DISC: { return intersect_disc(shape, ray); }
        case TRIANGLE: { return intersect_triangle(shape, ray); }
        case ELLIPSOID: { return intersect_ellipsoid(shape, ray); }
        case CAPSULE: { return intersect_capsule(shape, ray); }
        default: { return intersect_cone(shape, ray); }
    }
}

fn surface_of(kind: u32, shape: Shape, ray: Ray, distance: f32) -> Surface {
    switch kind {
        case SPHERE: { return ball_surface(shape.center, shape.radius, ray, distance, 0.0); }
        case DISC: { return disc_surface(shape, ray, distance); }
        case TRIANGLE: { return triangle_surface(shape, ray, distance); }
        case ELLIPSOID: { return ellipsoid_surface(shape, ray); }
        case CAPSULE: { return capsule_surface(shape, ray, distance); }
        default: { return cone_surface(shape, ray); }
    }
}

// Its rounding grows with `magnitude`. A driver may round twice where the CPU rounds once.
fn plain_surface(point: vec3f, normal: vec3f, ray: Ray, magnitude: f32) -> Surface {
    let facing = select(normal, -normal, dot(normal, ray.direction) > 0);
    return Surface(point + facing * (1.5 * ROUNDING * magnitude), facing, vec3f());
}

// How far a ray goes to pass a shape's centre, and its offset there. Measuring from that point
// keeps the digits.
struct Approach {
    along: f32,
    offset: vec3f,
}

fn approach(shape: Shape, ray: Ray) -> Approach {
    let along = dot(shape.center - ray.origin, ray.direction);
    return Approach(along, (ray.origin - shape.center) + ray.direction * along);
}

fn intersect_sphere(sphere: Shape, ray: Ray) -> f32 {
    let near = approach(sphere, ray);
    let room = sphere.radius * sphere.radius - squared(near.offset);
    let half_chord = sqrt(max(room, 0));
    return select(near.along + select(half_chord, -half_chord, near.along > half_chord), MISS, room < 0);
}

// The point goes back onto the sphere, so that its error does not grow with the distance.
fn ball_surface(center: vec3f, radius: f32, ray: Ray, distance: f32, rounding: f32) -> Surface {
    let normal = unit((ray.origin - center) + ray.direction * distance);
    return plain_surface(center + normal * radius, normal, ray, largest(abs(center)) + 2 * radius + rounding);
}

// Planes

fn to_plane(normal: vec3f, height: f32, ray: Ray) -> f32 {
    return (height - dot(ray.origin, normal)) / nonzero(dot(ray.direction, normal));
}

fn onto_plane(normal: vec3f, height: f32, ray: Ray, distance: f32) -> vec3f {
    let near = ray.origin + ray.direction * distance;
    return near + normal * (height - dot(near, normal));
}

fn intersect_plane(plane: Plane, ray: Ray) -> f32 {
    let distance = to_plane(plane.normal, plane.height, ray);
    return select(MISS, distance, distance < 1e18 && abs(dot(ray.direction, plane.normal)) >= 1e-20);
}

// The checker fades with the ray's `distance`, where it would only alias.
fn plane_albedo(plane: Plane, point: vec3f, distance: f32) -> vec3f {
    let squares = floor(vec2f(dot(point, plane.squares[0]), dot(point, plane.squares[1])) - plane.phase);
    let far = min(distance * plane.fade, 1e9);
    let odd = 2 * fract((squares.x + squares.y) / 2);
    return mix(plane.color, plane.checker, 0.5 + (odd - 0.5) / (1 + (far * far) * (far * far)));
}

// Discs

// A ray that starts in a disc's plane misses it, so discs in one plane never shade another.
fn intersect_disc(disc: Shape, ray: Ray) -> f32 {
    let normal = vector(disc, DISC_NORMAL);
    let height = field(disc, DISC_HEIGHT);
    let snapped = 2.5 * min(disc.radius * DISC_PLANE_STEP_IN_RADII, DISC_PLANE_STEP);
    let clear = abs(height - dot(ray.origin, normal)) > max(snapped, 4 * ROUNDING * largest(abs(ray.origin)));
    let distance = min(to_plane(normal, height, ray), 1e18);
    if !clear || distance <= 0 { return MISS; }
    let offset = (ray.origin - disc.center) + ray.direction * distance;
    var squeezed = 0.0;
    if disc.fields > DISC_SQUEEZE { squeezed = min(abs(dot(offset, vector(disc, DISC_SQUEEZE))), 1e18); }
    return select(MISS, distance, squared(offset) + squeezed * squeezed <= disc.radius * disc.radius);
}

fn disc_surface(disc: Shape, ray: Ray, distance: f32) -> Surface {
    let normal = vector(disc, DISC_NORMAL);
    let point = onto_plane(normal, field(disc, DISC_HEIGHT), ray, distance);
    return plain_surface(point, unit(normal), ray, 2 * largest(abs(point)));
}

// Triangles

// The three corners' x, and their y, across a ray.
fn in_view(corners: mat3x3f, ray: Ray) -> mat2x3f {
    let way = ray.direction;
    let across = select(vec3f(0, -way.z, way.y), vec3f(-way.y, way.x, 0), abs(way.x) > abs(way.z));
    let offsets = mat3x3f(corners[0] - ray.origin, corners[1] - ray.origin, corners[2] - ray.origin);
    return mat2x3f(across * offsets, cross(way, across) * offsets);
}

// Each edge's two products are compared, for a driver may fuse a subtraction with one of them, and
// then the triangles that share the edge would disagree. A ray right on an edge goes to one side.
fn intersect_triangle(triangle: Shape, ray: Ray) -> f32 {
    let corners = vectors(triangle, TRIANGLE_CORNERS);
    let view = in_view(corners, ray);
    let x = view[0];
    let y = view[1];
    let one = x.yzx * y.zxy;
    let other = x.zxy * y.yzx;
    let nudged = select(y.yzx > y.zxy, x.zxy > x.yzx, y.yzx == y.zxy);
    let sides = select(one > other, nudged, one == other);
    if all(sides) != any(sides) || all(one == other) { return MISS; }
    let distance = to_plane(vector(triangle, TRIANGLE_NORMAL), field(triangle, TRIANGLE_HEIGHT), ray);
    let depth = dot(corners[0] - ray.origin, ray.direction);
    let longest = field(triangle, TRIANGLE_LONGEST);
    return clamp(distance, depth - longest, depth + longest);
}

fn triangle_surface(triangle: Shape, ray: Ray, distance: f32) -> Surface {
    let corners = vectors(triangle, TRIANGLE_CORNERS);
    let normal = vector(triangle, TRIANGLE_NORMAL);
    let view = in_view(corners, ray);
    let areas = max(abs(cross(view[0], view[1])), vec3f(1e-36));
    let weights = areas / (areas.x + areas.y + areas.z);
    let point = onto_plane(normal, field(triangle, TRIANGLE_HEIGHT), ray, distance);
    var surface = plain_surface(point, normal, ray, 2 * largest(abs(point)) + 0.01);
    if triangle.fields > TRIANGLE_NORMALS {
        let normals = vectors(triangle, TRIANGLE_NORMALS) * sign(dot(normal, surface.normal));
        // Up to each corner's tangent plane, so that facets shade no smooth surface.
        let lifts = vec3f(
            dot(corners[0] - surface.point, normals[0]),
            dot(corners[1] - surface.point, normals[1]),
            dot(corners[2] - surface.point, normals[2]),
        );
        let shading = normals * weights;
        surface.point += normals * (max(lifts, vec3f()) * weights);
        surface.normal = unit(shading - ray.direction * (1.001 * max(dot(shading, ray.direction), 0)));
    }
    if triangle.fields > TRIANGLE_TINTS { surface.tint = vectors(triangle, TRIANGLE_TINTS) * weights; }
    return surface;
}

// Ellipsoids

// A ray in the space of the unit sphere, times the product of the semiaxes.
struct Chord {
    heading: vec3f,
    moment: vec3f,
    discriminant: f32,
    middle: f32,
    stretch: f32, // half its length is this times the discriminant's root
}

fn chord_of(ellipsoid: Shape, ray: Ray) -> Chord {
    let axes = vectors(ellipsoid, 0u);
    let shares = vector(ellipsoid, 9u);
    let near = approach(ellipsoid, ray);
    let place = near.offset * axes / ellipsoid.radius;
    let way = ray.direction * axes;
    let cofactors = shares.yzx * shares.zxy;
    let heading = way * cofactors;
    let moment = cross(place, way) * shares;
    let scale = ellipsoid.radius / max(squared(heading), 1e-37);
    let middle = near.along - dot(place * cofactors, heading) * scale;
    return Chord(heading, moment, squared(heading) - squared(moment), middle, cofactors.x * shares.x * scale);
}

fn intersect_ellipsoid(ellipsoid: Shape, ray: Ray) -> f32 {
    let chord = chord_of(ellipsoid, ray);
    if chord.discriminant < 0 { return MISS; }
    let half_chord = sqrt(chord.discriminant) * chord.stretch;
    return chord.middle + select(half_chord, -half_chord, chord.middle > half_chord);
}

fn ellipsoid_surface(ellipsoid: Shape, ray: Ray) -> Surface {
    let axes = vectors(ellipsoid, 0u);
    let shares = vector(ellipsoid, 9u);
    let chord = chord_of(ellipsoid, ray);
    let root = sqrt(max(chord.discriminant, 0));
    let along = chord.heading * select(root, -root, chord.middle > root * chord.stretch);
    let on_sphere = unit((along + cross(chord.heading, chord.moment)) / max(squared(chord.heading), 1e-37));
    let normal = unit(axes * (on_sphere * shares.yzx * shares.zxy));
    let point = ellipsoid.center + axes * (on_sphere * shares) * ellipsoid.radius;
    return plain_surface(point, normal, ray, 2 * largest(abs(ellipsoid.center)) + 4 * ellipsoid.radius);
}

// Capsules and cones. A long one is cut into pieces, each of which answers for its own stretch.

struct Piece {
    axis: vec3f,
    half_length: f32,
    start: f32, // of the whole shape, along the axis from the piece's centre
    end: f32,
    radius: f32,
}

fn piece_of(tube: Shape) -> Piece {
    return Piece(vector(tube, 0u), field(tube, 3u), field(tube, 4u), field(tube, 5u), field(tube, 6u));
}

fn owns(piece: Piece, level: f32) -> bool {
    return abs(level) <= piece.half_length * (1 + 4 * ROUNDING) + 4 * ROUNDING;
}

// Seen along the axis, the endless tube is a circle, which the ray drifts across.
fn intersect_capsule(capsule: Shape, ray: Ray) -> f32 {
    let piece = piece_of(capsule);
    let near = approach(capsule, ray);
    let aside = near.offset - piece.axis * dot(near.offset, piece.axis);
    let drift = ray.direction - piece.axis * dot(ray.direction, piece.axis);
    let slowness = 1 / max(squared(drift), 1e-24);
    let nearest = -dot(aside, drift) * slowness;
    let room = piece.radius * piece.radius - squared(aside + drift * nearest);
    if room < 0 { return MISS; }
    let half_chord = sqrt(room) * sqrt(slowness);
    let enters = capsule_crossing(piece, near, ray.direction, nearest - half_chord, -1.0);
    let leaves = capsule_crossing(piece, near, ray.direction, nearest + half_chord, 1.0);
    let met = select(leaves, enters, enters.x > 0);
    return select(MISS, met.x, owns(piece, met.y));
}

// The distance at which a ray enters (-1) or leaves (1) a capsule, and how far up the axis that is.
fn capsule_crossing(piece: Piece, near: Approach, direction: vec3f, to_tube: f32, side: f32) -> vec2f {
    let height = dot(near.offset + direction * to_tube, piece.axis);
    let level = clamp(height, piece.start, piece.end);
    if level == height && piece.end > piece.start { return vec2f(near.along + to_tube, level); }
    let cap = piece.axis * level - near.offset;
    let along = dot(cap, direction);
    let room = piece.radius * piece.radius - squared(cap - direction * along);
    return vec2f(select(near.along + (along + side * sqrt(max(room, 0))), MISS, room < 0), level);
}

// At a hit, a capsule is the sphere about the nearest point of its axis.
fn capsule_surface(capsule: Shape, ray: Ray, distance: f32) -> Surface {
    let piece = piece_of(capsule);
    let level = dot((ray.origin - capsule.center) + ray.direction * distance, piece.axis);
    let center = capsule.center + piece.axis * clamp(level, piece.start, piece.end);
    let rounding = largest(abs(center)) + 2 * piece.radius + min(piece.end - piece.start, 1);
    return ball_surface(center, piece.radius, ray, distance, rounding);
}

// Where a ray enters the whole cone, or leaves it if it has entered already.
struct ConeCrossing {
    hit: bool,
    distance: f32, // from where the ray passes the piece's centre
    level: f32,
    on_end: bool,
}

fn cone_crossing(cone: Shape, near: Approach, direction: vec3f) -> ConeCrossing {
    let piece = piece_of(cone);
    let height = dot(near.offset, piece.axis);
    let climb = dot(direction, piece.axis);
    let aside = near.offset - piece.axis * height;
    let drift = direction - piece.axis * climb;
    let pace = 1 / select(climb, 1e-12, abs(climb) < 1e-12);
    let to_ends = clamp((vec2f(piece.start, piece.end) - height) * pace, vec2f(-1e18), vec2f(1e18));
    let radii = vec2f(field(cone, 9u), field(cone, 10u));
    let in_ends = vec2f(squared(aside + drift * to_ends.x), squared(aside + drift * to_ends.y)) < radii * radii;
    let span = select(to_ends.yx, to_ends, pace > 0);
    let inside = select(in_ends.yx, in_ends, pace > 0);

    // On the side, a t^2 + 2 b t + c = 0.
    let slope = field(cone, 8u);
    let radius = field(cone, 7u) + slope * height;
    let growth = slope * climb;
    let a = squared(drift) - growth * growth;
    let b = dot(aside, drift) - radius * growth;
    let c = squared(aside) - radius * radius;
    let discriminant = squared(aside * growth - drift * radius) - squared(cross(aside, drift));
    let q = select(-1.0, 1.0, b < 0) * sqrt(max(discriminant, 0)) - b;
    let through = a > 0 && discriminant >= 0 && span.x * a <= -b && -b <= span.y * a;
    let roots = vec2f(q / nonzero(a), c / nonzero(q));
    let on_side = clamp(select(roots, roots.yx, b < 0), span.xx, span.yy);
    let crossings = select(on_side, span, inside);

    let ahead = near.along + crossings.x > 0;
    let distance = select(crossings.y, crossings.x, ahead);
    let level = clamp(height + distance * climb, piece.start, piece.end);
    return ConeCrossing(any(inside) || through, distance, level, select(inside.y, inside.x, ahead));
}

fn intersect_cone(cone: Shape, ray: Ray) -> f32 {
    let near = approach(cone, ray);
    let met = cone_crossing(cone, near, ray.direction);
    return select(MISS, near.along + met.distance, met.hit && owns(piece_of(cone), met.level));
}

fn cone_surface(cone: Shape, ray: Ray) -> Surface {
    let piece = piece_of(cone);
    let near = approach(cone, ray);
    let met = cone_crossing(cone, near, ray.direction);
    let offset = near.offset + ray.direction * met.distance;
    let outward = unit(offset - piece.axis * dot(offset, piece.axis));
    let normal = select(unit(outward - piece.axis * field(cone, 8u)), piece.axis, met.on_end);
    let magnitude = 2 * largest(abs(cone.center)) + 4 * (piece.radius + piece.half_length);
    return plain_surface(cone.center + offset, normal, ray, magnitude);
}
