"""Dask, and nothing else: its workers as an `Executor`, and its data frames as a source.

Dask itself is imported only once there is a use for it.
"""
