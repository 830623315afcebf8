"""The tracer: every still, on any machine, the same bytes for any thread count."""

from motes.renderers.cpu.queries import SphereTree
from motes.renderers.cpu.rendering import render, render_progressive

__all__ = ["SphereTree", "render", "render_progressive"]
