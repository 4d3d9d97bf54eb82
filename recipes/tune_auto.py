"""Choose the settings of `auto`, leaving one labelled set out at a time: python -m recipes.tune_auto

Each setting is tried at two thirds and one and a half times its value. For each set, every setting takes the value
that gives the best F1 + AUC on the other sets, and the set is then scored. KG_SENTIMENT_DATA names the data folder.
"""

from dataclasses import fields, replace

import numpy as np

from benchmarks.accuracy import DATA, labelled, of_lexicon
from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.adapt.auto import TUNING, Tuning, revise_automatically
from kg_sentiment.adapt.changes import revised_entries, with_revisions

NEEDS_GRAPH = ("entity_flow", "borrowing", "entity_gain")
FACTORS = (1, 2 / 3, 1.5)


def main() -> None:
    prior, sets = Lexicon.load(), [labelled(path) for path in sorted(DATA.glob("labelled/*.csv"))]
    adaptations = [LexiconAdapter().fit(texts).adaptation_ for texts, _ in sets]

    def measure(number: int, tuning: Tuning) -> np.ndarray:
        context = adaptations[number].context
        revision = revise_automatically(context, prior, adaptations[number].options, tuning)
        entries = revised_entries(context, prior, revision)
        return of_lexicon(with_revisions(prior, entries, revision.settings), *sets[number])

    numbers, chosen = range(len(sets)), [{} for _ in sets]
    shipped = [measure(number, TUNING) for number in numbers]
    for name in (field.name for field in fields(Tuning) if field.name not in NEEDS_GRAPH):
        values = [factor * getattr(TUNING, name) for factor in FACTORS]
        tried = [[measure(number, replace(TUNING, **{name: value})) for number in numbers] for value in values[1:]]
        results = np.array([shipped, *tried])
        gains = results[:, :, :2].sum(axis=2)
        for number in numbers:
            chosen[number][name] = values[np.argmax(gains.sum(axis=1) - gains[:, number])]
        print(
            name,
            *(f"{value:.3g}: {np.nanmean(rows, axis=0).round(2)}" for value, rows in zip(values, results, strict=True)),
        )
    held_out = [measure(number, Tuning(**chosen[number])) for number in numbers]
    print("F1, AUC and F1-3 as shipped:", np.nanmean(shipped, axis=0).round(1))
    print("with each set left out of the choice:", np.nanmean(held_out, axis=0).round(1))


if __name__ == "__main__":
    main()
