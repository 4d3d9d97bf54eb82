"""Write a lexicon for other tools, and count what their formats cannot hold."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import SettingError
from kg_sentiment.lexicon.entries import SCORED_KINDS, Entry, Kind, Settings
from kg_sentiment.lexicon.formats import sentistrength
from kg_sentiment.output_folder import OutputFolder, all_of

_VADER_SCALE, _AFINN_SCALE = 4, 5


class Exportable(Protocol):
    """What an export reads of a `Lexicon`."""

    entries: tuple[Entry, ...]
    settings: Settings


@dataclass
class Export:
    """Each entry is either `written`, or counted in `left_out` under the reason, such as "phrase" or "negator".

    `lost_settings` names the settings, such as a threshold, without which the other tool will decide differently.
    """

    written: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    lost_settings: list[str] = field(default_factory=list)

    def keep(self, entries: Iterable[Entry], why_not: Callable[[Entry], str | None]) -> list[Entry]:
        reasons = [(entry, why_not(entry)) for entry in entries]
        self.left_out.update(reason for _, reason in reasons if reason)
        return [entry for entry, reason in reasons if not reason]


def export_lexicon(lexicon: Exportable, format_name: str, path: str | os.PathLike[str]) -> Export:
    """Write `lexicon` in one of `EXPORT_FORMATS`. For "sentistrength", `path` is a folder."""
    if format_name.lower() not in _WRITERS:
        raise SettingError(f"There is no export format {format_name!r}. Use one of {', '.join(EXPORT_FORMATS)}.")
    return _WRITERS[format_name.lower()](lexicon, Path(path))


def _write_vader(lexicon: Exportable, path: Path) -> Export:
    from vaderSentiment.vaderSentiment import BOOSTER_DICT, SentiText, negated

    emoji_pattern = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")

    def key_of(term: str) -> str:
        """The token that VADER looks up: it strips the marks around a word, so "#fail" is "fail"."""
        return _folded(term[1:] if term[0] in "#@" and len(term) > 3 and term[1].isalnum() else term)

    def why_not(entry: Entry) -> str | None:
        key = key_of(entry.term)
        if entry.kind not in (Kind.WORD, Kind.NAME):
            return entry.kind.value
        if len(key.split()) > 1:
            return Kind.PHRASE.value if entry.kind is Kind.WORD else entry.kind.value
        # An entry for one of VADER's own negators or boosters would switch that rule off.
        if negated([key]):
            return Kind.NEGATOR.value
        if key in BOOSTER_DICT:
            return Kind.BOOSTER.value
        if emoji_pattern.search(key):
            return "emoji"  # VADER puts an emoji's name in its place before any look-up
        return None if SentiText(key).words_and_emoticons == [key] else "punctuation that VADER strips"

    export = Export(lost_settings=_lost_settings(lexicon, "sum"))
    factor = _VADER_SCALE / lexicon.settings.scale
    scores = _rescaled(export, export.keep(lexicon.entries, why_not), key_of, lambda score: round(score * factor, 3))
    with replacing_file(path) as staged:
        _write_scores(staged, _clipped(scores, _VADER_SCALE))
    return export


def _write_afinn(lexicon: Exportable, path: Path) -> Export:
    export = Export(lost_settings=_lost_settings(lexicon, "sum"))
    entries = export.keep(lexicon.entries, lambda entry: _unless_among(entry, SCORED_KINDS - {Kind.STEM}))
    factor = _AFINN_SCALE / lexicon.settings.scale
    scores = _rescaled(export, entries, _folded, lambda score: _whole(score * factor))
    with replacing_file(path) as staged:
        _write_scores(staged, _clipped(scores, _AFINN_SCALE))
    return export


def _write_sentistrength(lexicon: Exportable, folder: Path) -> Export:
    export = Export(lost_settings=_lost_settings(lexicon, "strongest"))
    entries = export.keep(
        lexicon.entries, lambda entry: _unless_among(entry, SCORED_KINDS | {Kind.NEGATOR, Kind.BOOSTER})
    )
    scale, is_strongest = lexicon.settings.scale, lexicon.settings.decision_rule == "strongest"

    def strength(score: float) -> float:
        if is_strongest or not score:
            return _whole(score * sentistrength.SETTINGS.scale / scale)
        # There ±1 is neutral, so opinions run from ±2 to ±5. The faintest stay neutral.
        return _whole(math.copysign(1 + 4 * abs(score) / scale, score))

    def key_of(term: str) -> str:
        return term if _is_face(term) else _folded(term)

    scored = _rescaled(export, (entry for entry in entries if entry.kind in SCORED_KINDS), key_of, strength)
    tables: dict[str, dict[str, float]] = {name: {} for name in sentistrength.FILES}
    for term, score in _clipped(scored, sentistrength.SETTINGS.scale).items():
        if _is_face(term):
            tables[sentistrength.EMOTICONS][term] = score - math.copysign(1, score)
        else:
            tables[sentistrength.IDIOMS if " " in term else sentistrength.TERMS][term] = score
    boosters = [entry for entry in entries if entry.kind is Kind.BOOSTER]
    negators = [entry for entry in entries if entry.kind is Kind.NEGATOR]
    # Under the rule "sum" a boost is a share of the score, and a strong term has a strength of about 3.
    tables[sentistrength.BOOSTERS] = {_folded(e.term): _whole(e.score * (1 if is_strongest else 3)) for e in boosters}
    export.written += len(boosters) + len(negators)
    names = (*tables, sentistrength.NEGATORS)
    with OutputFolder(folder, "export", names, all_of(*names)).replacing() as staged:
        for name, scores in tables.items():
            _write_scores(staged / name, scores)
        _write_lines(staged / sentistrength.NEGATORS, (_folded(entry.term) for entry in negators))
    return export


def _write_rdf(lexicon: Exportable, path: Path) -> Export:
    from kg_sentiment.lexicon.formats.ontolex import write_ontolex

    export = Export(lost_settings=["threshold"] if lexicon.settings.threshold else [])
    entries = export.keep(lexicon.entries, lambda entry: _unless_among(entry, SCORED_KINDS | {Kind.SUBTYPE}))
    export.written = len(entries)
    write_ontolex(entries, lexicon.settings, path)
    return export


_WRITERS = {"vader": _write_vader, "afinn": _write_afinn, "sentistrength": _write_sentistrength, "rdf": _write_rdf}
EXPORT_FORMATS = tuple(_WRITERS)


def _unless_among(entry: Entry, kinds: frozenset[Kind]) -> str | None:
    return None if entry.kind in kinds else entry.kind.value


def _lost_settings(lexicon: Exportable, decision_rule: str) -> list[str]:
    differs = {
        "threshold": lexicon.settings.threshold != 0,
        "decision rule": lexicon.settings.decision_rule != decision_rule,
    }
    return [name for name, is_lost in differs.items() if is_lost]


def _folded(term: str) -> str:
    return " ".join(term.lower().replace("’", "'").split())


def _is_face(term: str) -> bool:
    return not re.search(r"[^\W\d_]{2}|^[^\W_]+\*?$", term) or term in ("XD", "xD", "XP", "xP", "XO")


def _whole(number: float) -> float:
    """Round halves away from zero, so that both signs fare alike."""
    return math.copysign(math.floor(abs(number) + 0.5), number) + 0.0


def _rescaled(
    export: Export, entries: Iterable[Entry], key_of: Callable[[str], str], rescale: Callable[[float], float]
) -> dict[str, float]:
    """One score for each key. Where entries share one, a name beats a word, and a word beats a hashtag or handle.

    So "United", which the corpus has shown to be a name, keeps "united" from counting as praise.
    """
    ranked = sorted(entries, key=lambda entry: (entry.term[0] not in "#@", entry.kind is Kind.NAME))
    winners = {key_of(entry.term): entry for entry in ranked}
    scores = {key: score for key, entry in sorted(winners.items()) if (score := rescale(entry.score))}
    export.written += len(scores)
    export.left_out += Counter({"same spelling": len(ranked) - len(winners), "no score": len(winners) - len(scores)})
    return scores


def _clipped(scores: dict[str, float], scale: float) -> dict[str, float]:
    return {term: max(-scale, min(scale, score)) for term, score in scores.items()}


def _write_scores(path: Path, scores: dict[str, float]) -> None:
    _write_lines(path, (f"{term}\t{score:g}" for term, score in scores.items()))


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
