"""The `IsolatedScript` that reads VTK's files. As a script, it imports nothing from motes.

VTK aborts its process on a false count, and reports all else to a window that the process shares.
"""

import pickle
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_OWN_BYTES = 2**31  # for Python, NumPy and VTK themselves


def _decoded(path: str) -> dict[str, Any]:
    """The file's `points`, their `arrays` by name and whether it `is_surface`, or an `error`."""
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

    vtkOutputWindow.SetInstance(complaints := vtkStringOutputWindow())
    reader = _reader_of(path)
    reader.Update()
    data = reader.GetOutputDataObject(0)
    # A complaint is a line that says where in VTK it arose, and then one that says what is wrong.
    if fault := re.search(
        r"(?:ERROR|Warning): .*\n(?:vtk\w+ \(\w+\): )?(.*)", complaints.GetOutput()
    ):
        return {"error": fault[1].strip().rstrip(".!")}
    if data is None or not data.IsA("vtkPointSet"):
        return {"error": "it holds no list of points"}
    held, arrays = data.GetPointData(), {}
    for array in map(held.GetAbstractArray, range(held.GetNumberOfArrays())):
        if array.IsA("vtkStringArray") or array.IsA("vtkBitArray"):
            values = np.array([array.GetValue(n) for n in range(array.GetNumberOfValues())])
        elif array.IsNumeric():
            values = vtk_to_numpy(array)
        else:
            continue
        arrays[str(array.GetName())] = values
    return {
        "points": vtk_to_numpy(data.GetPoints().GetData())
        if data.GetPoints()
        else np.empty((0, 3)),
        "arrays": arrays,
        "normals": held.GetNormals() and held.GetNormals().GetName(),
        "scalars": held.GetScalars() and held.GetScalars().GetName(),
        "is_surface": bool(data.IsA("vtkPolyData") and data.GetNumberOfPolys()),
    }


def _reader_of(path: str) -> Any:
    from vtkmodules.vtkIOLegacy import vtkDataSetReader
    from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

    with Path(path).open("rb") as file:
        is_xml = file.read(64).lstrip().startswith(b"<")
    if is_xml:
        reader: Any = vtkXMLGenericDataObjectReader()
        reader.SetFileName(path)
        return reader
    reader = vtkDataSetReader()
    reader.SetFileName(path)
    if ends_in_open_number(path):  # VTK would leave the values that are still due unset, unsaid.
        reader.ReadFromInputStringOn()
        reader.SetInputString(Path(path).read_text("latin-1") + "\n")
    for kind in ("Scalars", "Vectors", "Normals", "Tensors", "ColorScalars", "Fields"):
        getattr(reader, f"ReadAll{kind}On")()  # and not only the first of each
    return reader


def ends_in_open_number(path: str | Path) -> bool:
    """Whether it is a legacy file of text, with no space or line end after its last number."""
    with Path(path).open("rb") as file:
        is_text = re.match(rb"#.*\n.*\n\s*ASCII", file.read(512), re.IGNORECASE)
        file.seek(-1, 2)
        return bool(is_text) and not file.read().isspace()


def _limit_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit.
        import resource

        resource.setrlimit(
            resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1])
        )


def _serve() -> None:
    """A request is a file's path, and the most bytes that it may unpack to."""
    while True:  # until the end of the input raises
        path, most = pickle.load(sys.stdin.buffer)
        _limit_memory(_OWN_BYTES + most)
        pickle.dump(_decoded(path), sys.stdout.buffer, protocol=5)
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
