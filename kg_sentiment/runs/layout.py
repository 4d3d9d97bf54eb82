"""The files of the output folder of `adapt` and `report`."""

import json
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from kg_sentiment.output_folder import OutputFolder, is_among

LEXICON, SCORES, REPORT, SUMMARY, BASELINE = "lexicon.tsv", "scores.csv", "report.html", "run.json", "baseline.json"
CHANGES, MENTIONS, ENTITIES, UNLINKED = "changes.csv", "mentions.csv", "entities.csv", "unlinked.tsv"
BEFORE_LABELS, THEMES = "lexicon-before-labels.tsv", "themes.tsv"

_CORE = (LEXICON, SCORES, REPORT, SUMMARY, BASELINE, CHANGES)
_ENTITY_FILES = (ENTITIES, "subtypes.csv", UNLINKED)
_FILE_OF_SETTING = {
    "roll_up": "roll_up.csv",
    "date_column": "by_date.csv",
    "group_column": "by_group.csv",
    "label_column": BEFORE_LABELS,
}
_MENTION_FILES = (MENTIONS, THEMES, "themes.csv", "entity_by_theme.csv", "entity_by_date.csv")  # version 0.1 had none


def run_folder(path: Path, kind: str, settings: Mapping[str, Any], inputs: Collection[Path] = ()) -> OutputFolder:
    """The folder for a run of `adapt` or `report` with these settings."""
    names = [*_CORE, *_MENTION_FILES, *_ENTITY_FILES, *_optional_files(settings)]
    for name in (UNLINKED, THEMES):
        if is_among(path / name, settings.get("targets") or ()):
            names.remove(name)  # the user edited it and passed it back, so it stays
    return OutputFolder(path, kind, names, partial(unrecorded_files, kind=kind), inputs)


def unrecorded_files(folder: Path, kind: str = "adapt") -> list[str]:
    """The files that `run.json` alone shows to be a run's, for a folder with no manifest."""
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
        settings, has_entities = summary["settings"], (folder / UNLINKED).exists() or summary["entities"]
        if "kg_sentiment" not in summary or (kind == "report" and settings["method"] != "none"):
            return []
        mentions = _MENTION_FILES if "mentions" in summary else ()
        return [*_CORE, *mentions, *(_ENTITY_FILES if has_entities else ()), *_optional_files(settings)]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _optional_files(settings: Mapping[str, Any]) -> list[str]:
    return [name for setting, name in _FILE_OF_SETTING.items() if settings.get(setting)]
