// An endless plane, and the map from it to the texture that holds its shadows.
//
// A point x has the coordinates p = (x - origin) * axes, and the texture holds it at
// 0.5 + 0.5 * p / sqrt(1 + p * p). The texture is RGBA8, LINEAR, CLAMP_TO_EDGE: a row of squares,
// PLANE_TEXELS a side, with four channels to a square. Channel 0 is the ambient occlusion, and
// channel 1 + i the shadow of light i. Zero is lit.

uniform vec3 u_plane_origin;  // on the plane, in the middle of its shadows
uniform mat2x3 u_plane_axes;  // two unit tangents, each divided by the shadows' extent
uniform vec3 u_plane_normal;  // unit, on the side that is seen
