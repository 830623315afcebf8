import pytest

from motes.kernels.loader import cache

IMPORTS = [
    "from motes.kernels.simd.lanes import f",
    "from motes.kernels.simd import lanes",
    "from motes.kernels.simd import (\n    f,  # of the package\n    lanes as wide,\n)",
    "import motes.kernels.simd.lanes",
    "from ..simd.lanes import f",
    "from ..simd import lanes",
]


@pytest.mark.parametrize("statement", IMPORTS)
def test_a_kernel_is_outdated_by_all_that_it_imports_and_by_nothing_else(tmp_path, statement):
    sources = {
        "kernels/bvh/walk.py": statement,
        "kernels/simd/__init__.py": "",
        "kernels/simd/lanes.py": "from motes import limits\nfrom motes.scene.model import A",
        "limits.py": "from motes.kernels.simd import lanes",  # a cycle
        "scene/model.py": "A = 1",
        "scene/unused.py": "",
    }

    def digest(changed):
        root = tmp_path / changed.replace("/", "-")
        for name, text in sources.items():
            (root / "motes" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "motes" / name).write_text(text + "\nB = 2" * (name == changed))
        return cache.digest(root / "motes/kernels/bvh/walk.py", root)

    before = digest("nothing")
    assert digest("scene/unused.py") == before
    for name in ("kernels/bvh/walk.py", "kernels/simd/lanes.py", "limits.py", "scene/model.py"):
        assert digest(name) != before, name
