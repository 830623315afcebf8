"""The one place where a renderer is chosen."""

from motes import checks
from motes.renderers.cpu.renderer import CpuRenderer
from motes.renderers.partitioned import PartitionedRenderer, PartitionedShapes
from motes.renderers.prepared import Domain
from motes.renderers.renderer import Renderer
from motes.scene.settings import RenderOptions


def choose_renderer(
    options: RenderOptions,
    domain: Domain | None = None,
    partitioned: PartitionedShapes | None = None,
) -> Renderer:
    """For scenes in memory, and for the `partitioned` shapes that belong to them, if any."""
    if partitioned:
        if options.backend != "cpu":
            raise checks.refuse("backend", '"cpu" for a cloud in partitions', options.backend)
        return PartitionedRenderer(options, domain, shapes=partitioned)
    if options.backend == "gl":
        from motes.renderers.gl.renderer import GlRenderer

        return GlRenderer(options, domain)
    if options.backend == "gpu":
        from motes.renderers.gpu.renderer import GpuRenderer

        return GpuRenderer(options, domain)
    return CpuRenderer(options, domain)
