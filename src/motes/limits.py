"""The most that motes takes on. Each is far above real use, and past it comes a refusal."""

MAX_SIDE = 32_768
MAX_PIXELS = 2**28
MAX_SAMPLES = 65_536
MAX_POINTS = 1_000_000_000
MAX_COPIES = 20_000_000  # of atoms by `repeat`, and of the pieces of trails
MAX_TRAIL = 10_000
MAX_LIGANDS = 32
MAX_BOUNCES = 64
MAX_LIGHTS = 16
MAX_PLANES = 64
MAX_THREADS = 1_024
MAX_GRID_RESOLUTION = 512
MAX_SCRATCH_SPHERES = 400
MAX_SCRATCH_SAMPLES = 64
MAX_VIEWER_SIDE = 4_096
MAX_VIEWER_PIXELS = 2**23
MAX_VIEWER_MESSAGE_BYTES = 2**18
MAX_MAGNITUDE = 1e100  # of a coordinate or a length, so that its cube is still finite
MIN_DIRECTION = 1e-150  # so that its square is not 0
MAX_PANELS = 100
MAX_STOPS = 1_000  # of a flight
MAX_FRAMES = 1_000_000
MAX_WORKERS = 256
MAX_PARTITIONED_LABELS = 20_000
MAX_COLUMNS = 100_000
MAX_HEADER_BYTES = 2**22
# Any file may unpack to the first figure, and a large one to its size times the second.
FREELY_UNPACKED_BYTES = 2**28
MAX_COMPRESSION_RATIO = 200
