// Casts the pixel's ray at one cone with flat ends, as motes.kernels.shapes.cone does.

#include "probed.glsl"

flat in vec4 v_start;
flat in vec4 v_axis;  // unit, and the length
flat in vec2 v_radii;

void main() {
    if (v_axis.w == 0.0) discard;
    vec3 origin, direction, axis = v_axis.xyz;
    camera_ray(gl_FragCoord.xy, origin, direction);
    // All is measured from where the ray passes the axis, which keeps the digits.
    vec3 offset = v_start.xyz - origin;
    float climb = dot(direction, axis), along = dot(offset, direction);
    vec3 drift = direction - climb * axis;
    float passing = (along * climb - dot(offset, axis)) / max(dot(drift, drift), 1e-12);
    along += clamp(passing, 0.0, v_axis.w) * climb;
    vec3 near = along * direction - offset;
    float height = dot(near, axis);
    vec3 aside = near - height * axis;

    vec2 levels = vec2(0, v_axis.w), radii = v_radii;
    float pace = 1.0 / (abs(climb) < 1e-12 ? 1e-12 : climb);
    if (pace < 0.0) { levels = levels.yx; radii = radii.yx; }
    vec2 ends = (levels - height) * pace;
    bvec2 within = lessThan(vec2(length(aside + ends.x * drift), length(aside + ends.y * drift)), radii);

    float slope = clamp((v_radii.y - v_radii.x) / v_axis.w, -1e9, 1e9);
    float radius = v_radii.x + slope * height, growth = slope * climb;
    float a = dot(drift, drift) - growth * growth, b = dot(aside, drift) - radius * growth;
    float c = dot(aside, aside) - radius * radius;
    vec3 lean = aside * growth - drift * radius, turn = cross(aside, drift);
    float discriminant = dot(lean, lean) - dot(turn, turn), root = sqrt(max(discriminant, 0.0));
    bool through = a > 0.0 && discriminant >= 0.0 && ends.x * a <= -b && -b <= ends.y * a;
    if (!through && !any(within)) discard;

    float q = b < 0.0 ? root - b : -root - b;
    vec2 roots = vec2(q / (a == 0.0 ? 1e-30 : a), c / (q == 0.0 ? 1e-30 : q));
    roots = clamp(b < 0.0 ? roots.yx : roots, ends.x, ends.y);
    float enters = within.x ? ends.x : roots.x, leaves = within.y ? ends.y : roots.y;
    bool ahead = along + enters > 0.0;
    float gone = ahead ? enters : leaves, t = along + gone;
    if (t <= 0.0) discard;

    vec3 outward = aside + gone * drift;
    vec3 normal = normalize(outward / max(length(outward), 1e-18) - slope * axis);
    if (ahead ? within.x : within.y) normal = axis;
    vec2 shares = vec2(clamp((height + gone * climb) / v_axis.w, 0.0, 1.0), 0);
    write_probed(t, origin + t * direction, faceforward(normal, direction, normal), direction, shares, vec3(0));
}
