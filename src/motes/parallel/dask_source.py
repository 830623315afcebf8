"""A Dask data frame or array as a source."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from motes.data.cloud import Cloud
from motes.data.query import Query
from motes.data.sources.source import PartitionedSource, Source
from motes.errors import MotesError
from motes.executor import Executor
from motes.parallel.dask_executor import DaskExecutor, GraphExecutor
from motes.parallel.workers import default_client
from motes.readers.shape_columns import ShapeColumns


@dataclass(frozen=True, eq=False)
class DaskSource(Source):
    """With no `executor`, it is computed wherever Dask would compute it."""

    data: Any
    executor: Executor | None
    in_memory = False

    def gather(self, query: Query) -> Cloud:
        data, executor = self.data, self.executor
        frame = data.to_dask_dataframe() if hasattr(type(data), "to_dask_dataframe") else data
        if not hasattr(frame, "columns"):
            raise MotesError(f"Cannot draw a Dask {type(data).__name__}. Pass a Dask data frame.")
        if wanted := query.among(list(frame.columns)):
            shapes = ShapeColumns.needed(pd.DataFrame(columns=frame.columns, dtype=float))
            wanted += [name for name in shapes if name in frame.columns and name not in wanted]
            frame = frame[wanted]  # so that Dask reads no others
        if executor is None:
            executor = DaskExecutor(client) if (client := default_client()) else GraphExecutor()
        return PartitionedSource(frame.to_delayed(), executor).gather(query)
