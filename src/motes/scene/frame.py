"""What a render gives back."""

from dataclasses import dataclass, field

from motes.checks import Array
from motes.images import encode_png, save_image
from motes.output import PathLike
from motes.scene.frozen import settle
from motes.scene.memory import memory_for


@dataclass(frozen=True, kw_only=True)
class Stats:
    """What a render did, counted ray by ray.

    `culled` rays missed the sphere round all the shapes, and so tested none of them.
    `sphere_tests_saved` is what testing every sphere would have cost those rays.
    """

    pixels: int
    spheres: int
    camera_rays: int = 0
    shadow_rays: int = 0
    occlusion_rays: int = 0
    reflection_rays: int = 0
    culled: int = 0
    seconds: float = field(default=0.0, compare=False)
    rays: int = field(init=False)
    rays_per_pixel: float = field(init=False)
    culled_share: float = field(init=False)
    sphere_tests_saved: int = field(init=False)

    def __post_init__(self) -> None:
        rays = self.camera_rays + self.shadow_rays + self.occlusion_rays + self.reflection_rays
        settle(
            self,
            rays=rays,
            rays_per_pixel=rays / self.pixels,
            culled_share=self.culled / max(rays, 1),
            sphere_tests_saved=self.culled * self.spheres,
        )

    def __str__(self) -> str:
        lines = {
            "camera rays": f"{self.camera_rays:,}",
            "shadow rays": f"{self.shadow_rays:,}",
            "occlusion rays": f"{self.occlusion_rays:,}",
            "reflection rays": f"{self.reflection_rays:,}",
            "rays per pixel": f"{self.rays_per_pixel:.2f}",
            "culled by the bound": f"{self.culled_share:.1%}",
            "sphere tests saved": f"{self.sphere_tests_saved:,}",
            "seconds": f"{self.seconds:.3f}",
        }
        return "\n".join(f"{name:<20}{value:>20}" for name, value in lines.items())


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A picture, row 0 at the top.

    rgba: (H, W, 4) uint8 sRGB with straight alpha.
    index: (H, W), the row number of the shape under each pixel's centre, or -1.
    depth: (H, W), the distance along that ray in data units, or inf. A `Floor` has no depth.
    layer: (H, W), the place in `overlay` of the figure that is seen there, or -1.
    block, samples: how far a progressive render has come. A block of pixels shares one ray.
    """

    rgba: Array
    index: Array
    depth: Array
    stats: Stats
    block: int = 1
    samples: int = 1
    layer: Array = field(kw_only=True)

    def save(self, path: PathLike) -> None:
        """Write a PNG or a JPEG, as the suffix says."""
        with memory_for(self.rgba.shape[1], self.rgba.shape[0]):
            save_image(self.rgba, path)

    def _repr_png_(self) -> bytes:
        return encode_png(self.rgba)

    def __repr__(self) -> str:
        height, width = self.index.shape
        return f"<Frame {width} x {height}, samples={self.samples}>"
