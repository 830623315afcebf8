// A ray against a sphere. Working from the perpendicular between the centre and the ray stays
// exact for small, far spheres.

// The distance at which the ray enters, or with a `side` of -1 leaves, and the outward normal
// there. The distance is 0 for a miss.
float cross_ball(vec3 center, float radius, vec3 origin, vec3 direction, float side, out vec3 outward) {
    float along = dot(center - origin, direction);
    vec3 across = (center - origin - along * direction) / radius;
    float chord_squared = 1.0 - dot(across, across);
    float half_chord = sqrt(max(chord_squared, 0.0));
    outward = -across - side * half_chord * direction;
    return chord_squared < 0.0 ? 0.0 : along - side * half_chord * radius;
}
