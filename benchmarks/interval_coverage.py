"""How often the intervals of `evaluate` cover the truth, when only a random sample of the posts has labels.

    python benchmarks/interval_coverage.py [--set airline] [--labels 200] [--draws 2000] [--graph INDEX]

The truth is the figure from all the set's labels. Without --graph, the DBpedia slice is indexed first.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from adaptation_paper import DATA, slice_graph
from scipy import sparse

from kg_sentiment.adapt.options import Options
from kg_sentiment.entities import corpus_mentions
from kg_sentiment.evaluate.measures import TWO_CLASSES, Verdicts, measure
from kg_sentiment.evaluate.protocol import HEADLINES
from kg_sentiment.evaluate.shares import SHARES, Estimates, estimated_shares
from kg_sentiment.evaluate.systems import systems_of, tokenised, verdicts_of
from kg_sentiment.linking import Linker
from kg_sentiment.tables.labels import read_labels

ENTITIES = 8


def coverage(draws: list[Estimates], truth: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By group and share: the draws that give an interval, the percentage that cover, and their mean width."""
    lows, highs = np.array([draw.lows for draw in draws]), np.array([draw.highs for draw in draws])
    given = np.isfinite(lows).sum(axis=0)
    covered = ((lows - 1e-9 <= truth) & (truth <= highs + 1e-9)).sum(axis=0)
    return given, 100 * covered / given.clip(1), 100 * np.nansum(highs - lows, axis=0) / given.clip(1)


def show_shares(gold: np.ndarray, samples: list[np.ndarray], sets: dict[str, np.ndarray], verdicts: Verdicts) -> None:
    members = sparse.csr_array(np.array(list(sets.values()), float))
    truth, counted = (estimated_shares(sides.astype(float), members).values for sides in (gold, verdicts.classes))
    drawn = [np.where(is_drawn, gold, np.nan) for is_drawn in samples]
    given, *corrected = coverage([estimated_shares(labels, members, verdicts) for labels in drawn], truth)
    _, *alone = coverage([estimated_shares(labels, members) for labels in drawn], truth)
    print(f"{'':60}{'corrected':>16}{'labels alone':>16}")
    print(f"{'':30}{'draws':>10}{'truth':>10}{'counted':>10}" + "  covers   width" * 2)
    cells = [(0, share) for share in range(len(SHARES))] + [(group, -1) for group in range(1, len(truth))]
    for cell in cells:
        name = f"{list(sets)[cell[0]][:20]}, {SHARES[cell[1]]}"
        figures = "".join(f"{column[cell]:8.1f}" for column in (*corrected, *alone))
        print(f"{name:30}{given[cell]:10}{100 * truth[cell]:10.1f}{100 * counted[cell]:10.1f}{figures}")


def show_measures(gold: np.ndarray, samples: list[np.ndarray], before: Verdicts, after: Verdicts) -> None:
    true_before, true_after = measure(gold, before), measure(gold, after)
    found = defaultdict(list)
    for is_drawn in samples:
        old, new = (measure(gold[is_drawn], verdicts.take(is_drawn)) for verdicts in (before, after))
        for key in ((TWO_CLASSES, name) for name in HEADLINES if (TWO_CLASSES, name) in new):
            found[key[1]].append((true_after[key].value, *new[key].interval()))
            gain = true_after[key].value - true_before[key].value
            found[f"gain in {key[1]}"].append((gain, *new[key].gain_over(old[key])[1:]))
    print(f"\n{'Two classes':30}{'truth':>10}  covers   width")
    for name, rows in found.items():
        truth, lows, highs = 100 * np.array(rows).T
        covers = 100 * ((lows <= truth) & (truth <= highs)).mean()
        print(f"{name:30}{truth[0]:10.1f}{covers:8.1f}{(highs - lows).mean():8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", default="airline")
    parser.add_argument("--labels", type=int, default=200)
    parser.add_argument("--draws", type=int, default=2000)
    parser.add_argument("--graph", type=Path, help="an index of the DBpedia slice")
    args = parser.parse_args()

    table = pl.read_csv(DATA / "labelled" / f"{args.set}.csv", infer_schema=False)
    gold, stream = read_labels(table["label"]), tokenised(table["text"])
    with tempfile.TemporaryDirectory() as folder:
        links = Linker(slice_graph(args.graph, Path(folder))).link_corpus(stream, Options.max_length)
        systems = systems_of("default", "auto", "both", Options())
        before, after = (verdicts_of(system.adapted(stream, links), stream) for system in systems)
    random = np.random.default_rng(0)
    samples = [random.permutation(len(gold)) < args.labels for _ in range(args.draws)]
    print(
        f"{args.set}: {args.draws:,} draws of {args.labels} labels from {len(gold):,} posts; 95% intervals, in points"
    )
    mentions, sets = corpus_mentions(stream, links, systems[0].lexicon), {"all posts": np.ones(len(gold))}
    for entity in mentions["entity"].value_counts(sort=True)["entity"][:ENTITIES]:
        sets[links.entities[entity].label] = np.isin(np.arange(len(gold)) + 1, mentions.filter(entity=entity)["post"])
    show_shares(gold, samples, sets, after)
    show_measures(gold, samples, before, after)


if __name__ == "__main__":
    main()
