"""Puts the kernels' portable code into the wheel. An editable install gets Numba instead."""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Precompile(BuildHookInterface):
    def dependencies(self) -> list[str]:
        project = tomllib.loads(Path(self.root, "pyproject.toml").read_text("utf-8"))
        return project["dependency-groups"]["compiler"]

    def initialize(self, version: str, build_data: dict) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":  # pip heeds this. uv reads only pyproject.toml.
            build_data["dependencies"] += self.dependencies()
            return
        paths = os.pathsep.join([str(Path(self.root, "src")), *sys.path])
        script = Path(self.root, "tools", "wheel", "precompile.py")
        environment = os.environ | {"PYTHONPATH": paths, "NUMBA_BOUNDSCHECK": "0"}
        subprocess.run([sys.executable, script, self._folder.name], env=environment, check=True)
        build_data["force_include"][self._folder.name] = "motes/kernels/compiled"

    def finalize(self, version: str, build_data: dict, artifact_path: str) -> None:
        self._folder.cleanup()
