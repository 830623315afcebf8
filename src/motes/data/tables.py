"""Cutting rows out of data sets, and joining the pieces."""

from collections.abc import Sequence

from motes.checks import Array
from motes.data.cloud import Cloud
from motes.readers import Dataset
from motes.readers.dataset import concatenate


def take(cloud: Cloud, places: Array) -> Dataset:
    """The rows of the points at `places`."""
    return cloud.dataset.take(places if cloud.rows is None else cloud.rows[places])


def join(datasets: Sequence[Dataset]) -> Dataset:
    return concatenate(datasets)
