"""From a kernel's Python to portable LLVM code. Nothing else imports Numba.

It extends private classes of Numba, which is why `pyproject.toml` bounds the version.
"""

from motes.errors import MotesError

try:
    from numba import version_info
except ImportError:
    raise MotesError("A checkout of motes needs Numba. Run: pip install --group compiler") from None

# It extends private classes of Numba. Keep these as they are in pyproject.toml.
if version_info.short not in ((0, 62), (0, 68)):
    raise MotesError(
        f"A checkout of motes is compiled with Numba 0.68, and this is {version_info.string}.\n"
        "Run pip install . for a motes that needs no Numba, or pip install --editable . to develop."
    )
