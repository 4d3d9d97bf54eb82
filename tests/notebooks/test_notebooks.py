import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.programs import require

ROOT = Path(__file__).parents[2]
SHOWS = {
    "1-adapt-and-explain": ["threshold", "SentiCircle", "Word shift", "<iframe"],
    "2-entities-and-relations": ["Compass Alliance", "and 0 now", "shape: (2, 4)", "shape: (5, 3)"],
    "3-induce-and-classify": ["Polarity cloud", "macro F1"],
}


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "Clear the outputs before committing."
    if "oxigraph" in path.read_text("utf-8"):
        require("oxigraph")
    monkeypatch.setenv("KG_SENTIMENT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "queries", tmp_path / "queries")
    (tmp_path / "notebooks").mkdir()
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path / "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [text for text in SHOWS[path.stem] if text not in str(outputs)] == []
    assert "Warning" not in "".join(output.get("text", "") for output in outputs)
