// Camera rays. "The world" here is the scene moved and scaled so that the cloud lies round the origin
// with a radius near 1, which is what single precision and the depth buffer need.

uniform vec3 u_eye;
uniform mat3 u_axes;  // columns: unit right, up and forward
uniform bool u_orthographic;
// The target's left, bottom, width and height on the image plane, which lies one unit ahead of the
// eye, or through it if orthographic. Shift it by a part of a pixel to take another sample.
uniform vec4 u_window;
uniform vec2 u_shear;   // orthographic rays lean this much along right and up, when off a lens's centre
uniform vec2 u_pixels;  // the target's size

void camera_ray(vec2 pixel, out vec3 origin, out vec3 direction) {
    vec3 across = u_axes * vec3(u_window.xy + pixel / u_pixels * u_window.zw, 0);
    origin = u_orthographic ? u_eye + across : u_eye;
    direction = normalize(u_axes[2] + (u_orthographic ? u_axes * vec3(u_shear, 0) : across));
}

// Any distance along a ray as a depth in 0..1, finest about the cloud. Nothing is ever clipped.
float to_depth(float t) {
    return min(t / (t + length(u_eye) + 1.0), 0.9999999);
}

float from_depth(float depth) {
    return depth * (length(u_eye) + 1.0) / (1.0 - depth);
}
