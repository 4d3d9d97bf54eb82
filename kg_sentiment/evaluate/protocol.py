"""Compare systems on labelled posts, also by the repeated cross-validation of Saif, Fernandez, Kastler and Alani."""

from collections.abc import Mapping, Sequence
from itertools import product
from numbers import Integral
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import stats

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.evaluate.cross_fitting import LabelLearner
from kg_sentiment.evaluate.measures import Measures, Verdicts, mean_of, measure
from kg_sentiment.evaluate.systems import System, tokenised, verdicts_of
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.progress import progress

FOLDS, REPEATS = 10, 30
HEADLINES = ("accuracy", "macro-F1", "AUC")
_COLUMNS = {
    **dict.fromkeys(("system", "task", "measure"), pl.String),
    **dict.fromkeys(("value", "low", "high"), pl.Float64),
    "baseline": pl.String,
    **dict.fromkeys(("gain", "gain_low", "gain_high", "wilcoxon_p"), pl.Float64),
}


class Repeat(NamedTuple):
    """Each system's verdicts on the labelled posts, and the fold in which each post was held out, if any."""

    verdicts: Mapping[str, Verdicts]
    folds: np.ndarray | None = None


def cross_validate(
    systems: Sequence[System],
    texts: Sequence[str],
    gold: np.ndarray,
    links: LinkedCorpus | None = None,
    folds: int = FOLDS,
    repeats: int = REPEATS,
) -> list[Repeat]:
    """Score each stratified fold of the labelled posts with lexicons that were adapted on all the other posts."""
    for name, count, least in (("folds", folds, 2), ("repeats", repeats, 1)):
        if not isinstance(count, Integral) or count < least:
            raise SettingError(f"The {name} are {count!r}; use a whole number of at least {least}.")
    labelled, posts = np.flatnonzero(~np.isnan(gold)), np.array(texts, dtype=object)
    if len(labelled) < folds:
        raise InputError(f"{len(labelled)} labelled posts cannot fill {folds} folds. Label more, or use fewer folds.")
    random, size, done = np.random.default_rng(0), len(labelled), []
    for _, fold in progress(list(product(range(repeats), range(folds))), desc="Cross-validating", unit=" folds"):
        if fold == 0:
            places = np.argsort(np.lexsort((random.random(size), gold[labelled]))) % folds
            done.append(Repeat({system.name: Verdicts(*np.zeros((3, size))) for system in systems}, places))
        held_out = labelled[places == fold]
        training, testing = tokenised(np.delete(posts, held_out).tolist()), tokenised(posts[held_out].tolist())
        for system in systems:
            lexicon = system.adapted(training, links)
            if system.uses_labels:
                learner = LabelLearner(lexicon, system.options, training, posts[labelled].tolist(), gold[labelled])
                lexicon = learner.without(places == fold)
            found = verdicts_of(lexicon, testing)
            for column, values in zip(done[-1].verdicts[system.name], found, strict=True):
                column[places == fold] = values
    return done


def score_table(systems: Sequence[System], gold: np.ndarray, repeats: Sequence[Repeat]) -> pl.DataFrame:
    """A row for each system and measure: its mean over the repeats, and its gain over the system's baseline.

    The intervals are for drawing other posts, which repeats do not narrow. Wilcoxon's test pairs all folds.
    """
    whole = {s.name: _mean([measure(gold, repeat.verdicts[s.name]) for repeat in repeats]) for s in systems if repeats}
    by_fold = {system.name: _by_fold(system.name, gold, repeats) for system in systems}
    rows = []
    for system in systems:
        for key, figure in whole.get(system.name, {}).items():
            gain: tuple = (None,) * 5
            if system.baseline is not None and key in whole[system.baseline]:
                pairs = zip(by_fold[system.name], by_fold[system.baseline], strict=True)
                p_value = _wilcoxon([ours[key] - theirs[key] for ours, theirs in pairs if key in ours])
                gain = (system.baseline, *figure.gain_over(whole[system.baseline][key]), p_value)
            rows.append((system.name, *key, figure.value, *figure.interval(), *gain))
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def _mean(repeats: Sequence[Measures]) -> Measures:
    return {key: mean_of([figures[key] for figures in repeats if key in figures]) for key in repeats[0]}


def _by_fold(name: str, gold: np.ndarray, repeats: Sequence[Repeat]) -> list[dict[tuple[str, str], float]]:
    found = []
    for verdicts, folds in repeats:
        for posts in () if folds is None else (folds == fold for fold in np.unique(folds)):
            figures = measure(gold[posts], verdicts[name].take(posts))
            found.append({key: figure.value for key, figure in figures.items() if key[1] in HEADLINES})
    return found


def _wilcoxon(differences: Sequence[float]) -> float | None:
    if not differences:
        return None
    rounded = np.round(differences, 12)  # so that equal differences tie
    return float(stats.wilcoxon(rounded).pvalue) if rounded.any() else 1.0
