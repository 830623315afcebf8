"""The light model's constants. Every renderer reads them from here.

`motes.reference` is the model itself, written to be read.
"""

SHADOW_MODES = ("soft", "hard", "volume", "off", "bounce")
TONE_MAPS = ("rolloff", "clamp")

# Ambient light dims by this share towards a silhouette, so that a sphere in shadow looks round.
AMBIENT_RIM = 0.3
# The share of ambient light that no occlusion takes away, so that a buried point keeps its colour.
AMBIENT_KEPT = 0.3
# How far a neighbour occludes ambient light, as a share of the cloud's radius.
OCCLUSION_DISTANCE = 0.4

# The share of the background that the floor loses with all lights blocked, and with all sky.
FLOOR_SHADOW = 0.3
FLOOR_OCCLUSION = 0.35

# With `Scene.interreflection`, what occlusion leaves of ambient light has bounced off neighbours,
# which are taken to be of the surface's own colour. It is this share of the albedo, over the root
# of the albedo's largest part, so that dark colours do not go black.
BOUNCED_AMBIENT = 0.42
# The floor's shadow is then this many times as deep, and takes this share of the shapes' mean hue.
BOUNCED_FLOOR = 1.6
BOUNCED_TINT = 0.45

# The density grid. Its lengths are in cells.
# A ray that has passed this optical depth is dark, and stops.
OPAQUE_DEPTH = 6.0
# A sphere adds at most this cross-section, that of a radius of two cells.
MAX_CROSS_SECTION = 12.5
# This far along any axis, a sphere has left no trace.
FOOTPRINT_RADIUS = 2.5
# A light in a dense cluster shines freely this far, as a share of the grid's longest side.
LIGHT_CLEARING = 0.1
# A ray meets the cloud at this share of the extinction that one sphere gives one cell.
HIT_DENSITY = 0.08
# Shading rays start this far from a sphere's centre, or a thin sheet would shadow itself:
# the first in the open, the second where the extinction reaches that of a closed surface.
SHADING_START = (0.5, 3.0)
SURFACE_DENSITY = 1.6
# Rays to each wide light and to the sky, from a sphere and from each texel of a plane.
SPHERE_LIGHT_RAYS = 8
SPHERE_AMBIENT_RAYS = 24
PLANE_RAYS = 32
# They lie on a spiral that advances this much of a turn a ray. It starts across the cone's axis
# and this pole, and so turns smoothly with the axis everywhere but at the pole.
GOLDEN_TURN = 0.3819660112501051
CONE_POLE = (0.48, -0.64, -0.6)
# An opaque triangle has this optical depth. A translucent ellipsoid whose mean radius is over this
# is no point, and too faint a sheet to count: the grid leaves it out, and does not shade it.
SHEET_DEPTH = 3.0
WIDEST_SHELL = 2.0
# A segment or a triangle is lit at points this far apart, or at this many a side if it is large.
PROBE_SPACING = 2.0
MAX_SEGMENT_PROBES = 64
# A sphere is fully open to ambient light when it sees this share of all directions.
OPEN_SKY = 0.75
# A plane's shadows are baked into this many texels a side. They fade out between these distances
# from the middle, in units of the shadows' own extent.
PLANE_TEXELS = 160
PLANE_FADE = (5.0, 10.0)

# A checker is at half contrast this many squares away. Farther off it would only alias.
CHECKER_FADE = 30.0

# A reflection that cannot move the picture by a level is not traced.
MIN_THROUGHPUT = 1 / 256

# A path that is cut off after this many bounces is taken to reach the sky in the end. Only nearly
# white shapes keep light for so long, and a dense cloud of them would otherwise go grey.
LONG_PATH = 32

# The sphere round all the spheres is this much too large, so that rounding never culls a hit.
BOUND_MARGIN = 1.0001

# Linear light passes unchanged up to the knee. Past it, it rolls off and bleaches towards white.
TONE_KNEE = 0.8
TONE_BLEACH = 0.25

# Sample i lies at frac(0.5 + i * step) in its pixel. The step comes from a search for the least
# error on straight edges at every angle.
PIXEL_STEP = (0.17542266, 0.71381334)

LUMINANCE = (0.2126, 0.7152, 0.0722)

# Soft shadows on the floor are smooth, so only every so many samples look at it.
FLOOR_STRIDE = 8
