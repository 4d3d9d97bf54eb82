"""Kernels in an install that cannot be written. Files stand where folders would be, which stops root too."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import kg_sentiment

KERNEL = """
from kg_sentiment.text.compiled import kernel
from steps import doubled

@kernel
def run(number):
    return doubled(number)

print(run(2), sum(run.stats.cache_hits.values()))
"""
STEP = """
from kg_sentiment.text.compiled import step

@step
def doubled(number):
    return {} * number
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "steps.py").write_text(STEP.format(2))
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))}
    environment = kept | {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}
    return lambda: subprocess.run(
        [sys.executable, tmp_path / "main.py"], env=environment, capture_output=True, text=True, check=True
    )


def test_a_temporary_folder_keeps_kernels_until_a_step_changes(run, tmp_path):
    assert [run().stdout, run().stdout] == ["4 0\n", "4 1\n"]
    (tmp_path / "steps.py").write_text(STEP.format(3))
    assert run().stdout == "6 0\n"


def test_a_folder_that_others_can_write_is_not_used(run, tmp_path):
    shared = tmp_path / "tmp" / f"kg_sentiment-{os.getuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    done = run()
    assert done.stdout == "4 0\n"
    assert "NUMBA_CACHE_DIR" in done.stderr
    assert not list(shared.iterdir())


def test_no_function_uses_numbas_own_cache():
    """It raises at import where nothing is writable."""
    sources = Path(kg_sentiment.__file__).parent.rglob("*.py")
    assert [source.name for source in sources if "cache=True" in source.read_text("utf-8")] == []
