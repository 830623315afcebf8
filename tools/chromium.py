"""Debian's Chromium, with WebGL in software, for the tests and the tools that need a browser."""

import shutil

FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    # WebGL stays on SwiftShader. The rest of a page is drawn far faster without it.
    "--disable-gpu-compositing",
    "--disable-accelerated-2d-canvas",
]


WEBGPU = ["--enable-unsafe-webgpu"]  # without it, SwiftShader is no adapter


def launch(playwright, more_flags=()):
    assert shutil.which("chromium"), "Run tools/system-packages.sh to install Chromium."
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=[*FLAGS, *more_flags]
    )
