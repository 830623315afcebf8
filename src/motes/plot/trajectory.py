"""The other steps of the file that a layer was made from, for a movie or the viewer's slider."""

from motes.data.query import Query
from motes.data.roster import row_count
from motes.data.sources.trajectory import TrajectorySource
from motes.plot.arguments import has_rows
from motes.plot.layer import DataLayer


def trajectory_of(layer: DataLayer, query: Query) -> TrajectorySource:
    """`query` is the layer's own, and the layer has a file."""
    assert layer.path
    options, dataset = layer.fitted.options, layer.cloud.dataset
    # A few values could be one colour or some labels. Only the number of rows tells.
    few = (each for each in (options.color, options.highlight) if has_rows(each))
    counts_rows = bool(query.per_row) or any(len(each) == row_count(dataset, each) for each in few)
    if counts_rows or options.edges is not None:
        return TrajectorySource.following(layer.path, layer.cloud, query)
    return TrajectorySource(layer.path, query.reading)
