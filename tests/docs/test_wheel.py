import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_main_job_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    package = tmp_path / "site" / "kg_sentiment"
    assert {path.name for path in package.glob("queries/*.rq")} == {path.name for path in ROOT.glob("queries/*.rq")}
    assert (package / "py.typed").exists()

    # A file where __pycache__ would go makes the install read-only, even to root.
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    environment = os.environ | {"PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(tmp_path / "user")}
    job = ["adapt", ROOT / "examples" / "posts.csv", "--graph", ROOT / "examples" / "graph.ttl", "--out", "out"]
    subprocess.run([sys.executable, "-m", "kg_sentiment", *job], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "out" / "report.html").stat().st_size > 10_000
    if sys.platform == "linux":
        assert list((tmp_path / "user").rglob("scanner.scan-*.nbi"))
