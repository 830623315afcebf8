"""Camera rays, in BVH space."""

from motes.kernels.jit import device
from motes.kernels.packed_scene import Record
from motes.kernels.simd.lanes import Floats, Ints, Vec3, floats, fma, vec3
from motes.kernels.simd.vectors import dot, normalize, splat
from motes.scene.model import PIXEL_STEP


@device
def camera_rays(camera: Record, x: Ints, y: Ints, sample: int) -> tuple[Vec3, Vec3]:
    """Origins and unit directions for one sample of these pixels."""
    right = (x - floats(camera.middle[0])) + _fraction(0.5 + sample * PIXEL_STEP[0])
    down = (y - floats(camera.middle[1])) + _fraction(0.5 + sample * PIXEL_STEP[1])
    across = fma(splat(camera.right), right, splat(camera.down) * down)
    origin, forward = fma(across, camera.spacing, splat(camera.start)), splat(camera.forward)
    return origin, forward if camera.parallel else normalize(forward + across)


@device
def through_lens(camera: Record, rays: tuple[Vec3, Vec3], shift: Vec3) -> tuple[Vec3, Vec3]:
    """The thin lens: rays start `shift` from its centre, and keep their points of focus."""
    origin, direction = rays
    slope = direction * (1.0 / dot(direction, splat(camera.forward)))
    origin = fma(shift, 1 - camera.t_min / camera.focus, origin)
    return origin, normalize(fma(shift, -1 / camera.focus, slope))


@device
def camera_guide(camera: Record, point: Vec3, normal: Vec3) -> Vec3:
    """What the denoiser tells surfaces apart by: their normals across the picture, and depth."""
    depth = dot(point - splat(camera.look_at), splat(camera.forward))
    return vec3(dot(normal, splat(camera.axes[0])), dot(normal, splat(camera.axes[1])), depth)


@device
def camera_t_min(camera: Record, direction: Vec3) -> Floats:
    """How far camera rays have come when they reach their origins."""
    return camera.t_min / dot(direction, splat(camera.forward)) if camera.t_min else floats(0)


@device
def _fraction(number: float) -> float:
    return number - int(number)
