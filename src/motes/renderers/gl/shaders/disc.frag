// Casts the pixel's ray at one disc. The depth comes from the plane alone, so that discs in one
// plane tie exactly, and the first that is drawn is seen.

#include "probed.glsl"

flat in vec4 v_ball;
flat in vec4 v_plane;
flat in vec3 v_squeeze;

void main() {
    vec3 origin, direction, normal = normalize(v_plane.xyz);
    camera_ray(gl_FragCoord.xy, origin, direction);
    float t = (v_plane.w - dot(origin, v_plane.xyz)) / dot(direction, v_plane.xyz);
    vec3 offset = (origin - v_ball.xyz + t * direction) / v_ball.w;
    float squeezed = dot(offset, v_squeeze);
    if (!(t > 0.0 && dot(offset, offset) + squeezed * squeezed <= 1.0)) discard;
    write_probed(t, origin + t * direction, faceforward(normal, direction, normal), direction, vec2(0), vec3(0));
}
