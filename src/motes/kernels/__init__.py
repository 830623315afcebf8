"""Compiled code: arrays in, arrays out.

A kernel is serial, releases the GIL and allocates nothing. `motes.threads` runs many at once.

Its Python becomes portable LLVM code in `compiler`, which alone imports Numba. A wheel holds that
code already. `loader` turns it into machine code, keeps both, and calls the result.
"""
