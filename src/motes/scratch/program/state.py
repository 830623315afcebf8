"""The project's variables and lists. Scratch's blocks return nothing, so results go here too."""

from motes.scratch.language import Color, Group, Vector

STAGE_WIDTH, STAGE_HEIGHT = 480, 360
BACKGROUND, ENVIRONMENT = 1, 2  # the two items of each sky list
FAR = 1e300

# The scene, for a learner to edit. Colours are sRGB, from 0 to 255.


class sphere(Group):
    center: list[Vector]
    radius: list[float]
    color: list[Color]
    material: list[str]


class plane(Group):
    point: list[Vector]
    normal: list[Vector]
    color: list[Color]
    checker: list[Color]
    checker_size: list[float]
    material: list[str]


class material(Group):
    name: list[str]
    diffuse: list[float]
    specular: list[float]
    shininess: list[float]
    reflectance: list[float]
    metal: list[int]
    flat: list[int]


class light(Group):
    kind: list[str]  # "point" or "distant"
    position: list[Vector]  # of a distant light, the direction towards it
    color: list[Color]
    intensity: list[float]
    falloff: list[float]  # 0 for none


class sky(Group):
    horizon: list[Color]
    zenith: list[Color]
    ground: list[Color]
    up: list[Vector]


class floor(Group):
    present: int
    shadow: float  # the share of the background that it loses with all lights blocked
    point: Vector
    normal: Vector


class camera(Group):
    position: Vector
    look_at: Vector
    up: Vector
    spread: float  # 2 tan(fov / 2). Scratch's own tangent keeps only ten decimals.
    projection: str


class setting(Group):
    ambient: float
    max_bounces: int
    tone_map: str
    shadows: str
    samples: int
    passes: list[int]


# Worked out from the scene before each picture. Surfaces are numbered spheres first, then planes.


class linear(Group):
    surface: list[Color]
    checker: list[Color]
    light: list[Color]
    horizon: list[Color]
    zenith: list[Color]
    ground: list[Color]
    brightness: float  # of all the lights together


class unit(Group):
    normal: list[Vector]
    tangent: list[Vector]
    bitangent: list[Vector]
    sky_up: list[Vector]
    floor_normal: Vector


class known(Group):
    material: list[int]
    plane_level: list[float]  # how far along its normal each plane lies
    planes_can_block: list[int]  # for each light
    pixels: list[int]  # as pen colours, or -1 until traced


class bound(Group):
    center: Vector
    radius: float


class orbit(Group):
    turn: float
    tilt: float


class view(Group):
    eye: Vector
    right: Vector
    up: Vector
    forward: Vector
    distance: float
    pixel_size: float


class picture(Group):
    block: int
    width: int
    height: int


# The ray being followed.


class ray(Group):
    origin: Vector
    direction: Vector
    throughput: Color
    ignores: int


class hit(Group):
    surface: int  # 0 for none
    distance: float


class surface(Group):
    normal: Vector
    color: Color
    facing: float
    mirrored: Vector
    irradiance: Color
    highlight: Color


class beam(Group):
    reach: float
    color: Color


class pixel(Group):
    light: Color
    hits: int
    floor_shade: float
    pen_color: int


class result(Group):
    number: float
    vector: Vector
    color: Color


class count(Group):
    pixels: int
    camera_rays: int
    shadow_rays: int
    reflection_rays: int
    culled: int


class hud(Group, prefixed=False):
    current_pass: str
    rays_per_pixel: float
    culled: str
