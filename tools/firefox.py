"""Debian's Firefox, with WebGL on Mesa and no display, for the tests of the offline file."""

import os
import shutil

PREFERENCES = {"webgl.force-enabled": True, "ui.prefersReducedMotion": 1}
ENVIRONMENT = {"MOZ_WEBGL_FORCE_EGL": "1", "EGL_PLATFORM": "surfaceless"}


def launch(playwright):
    """Playwright drives a Firefox that it did not build through WebDriver BiDi."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Run tools/system-packages.sh to install Firefox."
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program,
        firefox_user_prefs=PREFERENCES,
        env=os.environ | ENVIRONMENT,
    )
