"""From a kernel's Python to portable LLVM code. Nothing else imports Numba.

It extends private classes of Numba, which is why `pyproject.toml` bounds the version.
"""
