"""Our results beside Tables 3 to 9, 11 and 12 and the class-skew study of Saif, Fernandez, Kastler and Alani.

    python benchmarks/adaptation_paper.py [--repeats N] [--graph INDEX] [SET ...]

It uses SentiStrength's lexicon on the positive and negative posts. One repeat of the 10 folds takes about two minutes;
the paper has 30. Without --graph, the DBpedia slice is indexed first.
"""

import argparse
import os
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from kg_sentiment import Lexicon
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import MODES, Options
from kg_sentiment.adapt.pipeline import Adaptation, adapt
from kg_sentiment.evaluate.measures import TIE_RULE, TWO_CLASSES, measure
from kg_sentiment.evaluate.protocol import FOLDS, cross_validate, score_table
from kg_sentiment.evaluate.systems import System, tokenised, verdicts_of
from kg_sentiment.graph import local_name
from kg_sentiment.graph.index.build import build_index
from kg_sentiment.linking import LinkedCorpus, Linker
from kg_sentiment.tables.labels import read_labels

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
COUNTERPARTS = {"semeval2013": "SemEval", "weather": "WAB", "airline": "GASP"}  # airline too is mostly negative
NAMES = {"context": ("LU", "LE", "LUE"), "concepts": ("SLU", "SLE", "SLUE"), "relations": ("SRU", "SRE", "SRUE")}
VARIANTS = {name: Options(method, mode) for method in NAMES for name, mode in zip(NAMES[method], MODES, strict=True)}
FEWER = {
    f"{name} fewer": Options("relations", VARIANTS[name].mode, stronger_tie="fewer") for name in NAMES["relations"]
}
LONGER = {f"SRUE ×{iterations}": Options("relations", iterations=iterations) for iterations in (3, 5)}
BASELINES = {"Original": Options("none"), "SO-PMI": Options("so-pmi")}
SIDES = ("negative", "positive")

# Accuracy; then precision, recall and F1 of the negative class, of the positive class, and their means.
_PAPER_ROWS = """
SemEval Original 71.85 50.84 85.17 63.67 91.66 66.42 77.02 71.25 75.79 70.35
SemEval SO-PMI   73.90 53.19 82.37 64.64 90.74 70.44 79.31 71.96 76.41 71.97
SemEval LU       76.90 57.35 79.02 66.46 89.89 76.04 82.39 73.62 77.53 74.42
SemEval LE       72.14 51.16 83.79 63.53 91.07 67.39 77.46 71.12 75.59 70.50
SemEval LUE      76.66 57.07 78.42 66.06 89.62 75.95 82.22 73.34 77.18 74.14
SemEval SLU      76.12 56.20 79.24 65.72 89.84 74.84 81.65 73.02 77.04 73.68
SemEval SLE      72.95 52.17 79.71 63.03 89.45 70.20 78.65 70.81 74.96 70.84
SemEval SLUE     76.18 56.31 79.35 65.83 89.89 74.90 81.70 73.10 77.12 73.76
SemEval SRU      75.66 55.80 76.76 64.59 88.81 75.22 81.44 72.31 75.99 73.01
SemEval SRE      77.23 58.27 75.34 65.67 88.58 78.00 82.94 73.43 76.67 74.31
SemEval SRUE     75.72 55.88 76.80 64.66 88.85 75.27 81.48 72.36 76.04 73.07
WAB     Original 79.24 77.96 77.84 77.90 80.37 80.48 80.43 79.17 79.16 79.16
WAB     SO-PMI   79.04 80.49 73.15 76.64 77.96 84.27 80.99 79.22 78.71 78.82
WAB     LU       79.11 81.05 72.53 76.55 77.71 84.96 81.17 79.38 78.74 78.86
WAB     LE       79.15 78.03 77.45 77.74 80.13 80.65 80.39 79.08 79.05 79.07
WAB     LUE      79.00 80.87 72.49 76.45 77.65 84.78 81.06 79.26 78.64 78.75
WAB     SLU      79.13 81.13 72.45 76.52 77.68 85.06 81.18 79.41 78.76 78.85
WAB     SLE      79.17 78.13 77.34 77.71 80.07 80.78 80.40 79.10 79.06 79.05
WAB     SLUE     79.04 81.05 72.34 76.41 77.59 84.99 81.10 79.32 78.66 78.75
WAB     SRU      78.97 84.17 68.06 75.23 75.78 88.64 81.68 79.97 78.35 78.46
WAB     SRE      78.95 84.80 67.31 75.01 75.47 89.29 81.78 80.14 78.30 78.39
WAB     SRUE     78.89 84.11 67.98 75.15 75.72 88.56 81.62 79.91 78.27 78.39
GASP    Original 69.38 86.89 74.25 80.08 26.88 45.79 33.87 56.88 60.02 56.97
GASP    SO-PMI   69.69 86.73 74.89 80.38 26.82 44.53 33.48 56.77 59.71 56.93
GASP    LU       73.01 87.46 78.72 82.86 30.59 45.40 36.55 59.03 62.06 59.71
GASP    LE       69.21 86.90 74.01 79.94 26.78 45.98 33.84 56.84 60.00 56.89
GASP    LUE      72.99 87.44 78.72 82.85 30.55 45.30 36.49 59.00 62.01 59.67
GASP    SLU      73.04 87.48 78.73 82.87 30.68 45.54 36.57 59.08 62.14 59.72
GASP    SLE      69.21 86.90 74.02 79.93 26.78 46.00 33.77 56.84 60.01 56.85
GASP    SLUE     73.03 87.47 78.74 82.86 30.62 45.41 36.50 59.05 62.07 59.68
GASP    SRU      72.96 86.81 79.44 82.95 29.51 41.58 34.43 58.16 60.51 58.69
GASP    SRE      72.80 87.41 78.47 82.69 30.25 45.30 36.22 58.83 61.89 59.46
GASP    SRUE     72.91 86.82 79.35 82.90 29.43 41.68 34.42 58.12 60.52 58.66
Average Original 73.49 71.90 79.09 73.88 66.30 64.23 63.77 69.10 71.66 68.83
Average SO-PMI   74.21 73.47 76.80 73.89 65.17 66.41 64.59 69.32 71.61 69.24
Average LU       76.34 75.29 76.76 75.29 66.06 68.80 66.70 70.68 72.78 71.00
Average LE       73.50 72.03 78.42 73.74 65.99 64.67 63.90 69.01 71.55 68.82
Average LUE      76.22 75.13 76.54 75.12 65.94 68.68 66.59 70.53 72.61 70.85
Average SLU      76.47 75.54 76.31 75.29 65.93 69.20 66.87 70.74 72.75 71.08
Average SLE      73.78 72.40 77.02 73.58 65.44 65.66 64.31 68.92 71.34 68.94
Average SLUE     76.42 75.47 76.31 75.24 65.90 69.10 66.81 70.69 72.71 71.03
Average SRU      76.14 75.99 74.74 74.50 64.78 68.95 66.14 70.39 71.84 70.31
Average SRE      76.66 77.38 73.62 74.76 64.84 71.42 67.31 71.11 72.52 71.03
Average SRUE     76.13 76.03 74.75 74.52 64.78 69.01 66.16 70.41 71.88 70.34
"""
PAPER = {(row[0], row[1]): row[2:] for row in map(str.split, _PAPER_ROWS.strip().splitlines())}
PAPER_ENTITIES = {"SemEval": (2824, 31, 230), "WAB": (685, 25, 93), "GASP": (750, 23, 109)}
PAPER_PATHS = {"SemEval": (1_011_422, 1, 3, 2.82), "WAB": (796_021, 1, 3, 2.92), "GASP": (811_741, 1, 3, 2.95)}
PAPER_SUBTYPES = {
    "SemEval": "TVActor 505, AwardWinner 351, MusicalArtist 344, Filmactor 324, Athlete 316, Location 263, "
    "GovernmentalJurisdiction 263, Footballplayer 238, Celebrity 230, AwardNominee 225",
    "WAB": "AdministrativeDivision 93, GovernmentalJurisdiction 91, Location 66, Placewithneighborhoods 49, "
    "PoliticalDistrict 45, Sportsteam 12, FieldofStudy 11, Invention 10, MusicalArtist 10, VentureFundedCompany 9",
    "GASP": "AwardWinner 350, Politician 328, Celebrity 321, Location 104, AdministrativeDivision 103, "
    "GovernmentalJurisdiction 102, PlaceWithNeighborhoods 15, Musicalartist 14, AutomobileCompany 13, "
    "BroadcastArtist 11",
}
PAPER_CHANGES = {"context": (4.96, 38.40, 60.60, 10.77, 4.50), "concepts": (5.01, 38.32, 60.62, 11.03, 4.68)}
PAPER_LEANINGS = (
    "FilmActor +, GovernmentalBody −, Composer +, Airline 0, Inventor +, Location 0, Physician −, "
    "OrganizationSector −, Footballplayer 0, University 0"
)


@dataclass
class Study:
    """One set, and what is found on it."""

    name: str
    texts: list[str]
    gold: np.ndarray
    links: LinkedCorpus
    whole: dict[str, Adaptation]  # by method: adapted on all posts
    scores: pl.DataFrame

    def row(self, system: str) -> list[float]:
        """The paper's ten columns, and AUC."""
        value = dict(self.scores.filter(system=system)["measure", "value"].iter_rows())
        sides = np.array([[value[f"{side} {name}"] for name in ("precision", "recall", "F1")] for side in SIDES])
        return [100 * figure for figure in (value["accuracy"], *sides.flat, *sides.mean(axis=0), value["AUC"])]


def slice_graph(index: Path | None, folder: Path) -> Path:
    if index is None:
        build_index(sorted((DATA / "dbpedia").glob("*.nt.gz"))).save(folder)
    return index or folder


def study(name: str, lexicon: Lexicon, linker: Linker, repeats: int) -> Study:
    table = pl.read_csv(DATA / "labelled" / f"{name}.csv", infer_schema=False).filter(pl.col("label") != "neutral")
    texts, gold, stream = table["text"].to_list(), read_labels(table["label"]), tokenised(table["text"])
    links = linker.link_corpus(stream, Options.max_length)
    whole = {
        method: adapt(stream, lexicon, Options(method), None if method == "context" else links) for method in NAMES
    }
    systems = [
        System(title, lexicon, options, None if title == "Original" else "Original")
        for title, options in (BASELINES | VARIANTS | FEWER | LONGER).items()
    ]
    scores = score_table(systems, gold, cross_validate(systems, texts, gold, links, repeats=repeats))
    return Study(name, texts, gold, links, whole, scores)


def show_semantics(studies: list[Study]) -> None:
    print("\nTables 3 and 5: entities, types, subtypes; paths, and their least, greatest and mean length")
    for one in studies:
        context, paths, peer = one.whole["concepts"].context, one.whole["relations"].paths, COUNTERPARTS[one.name]
        types = {name for entity in context.entities.values() for name in entity.types}
        by_length = np.sum(list(paths.exact.values()), axis=0)
        lengths = np.flatnonzero(by_length) + 1
        ours = (len(context.entities), len(types), (context.roles == Role.SUBTYPE).sum(), by_length.sum())
        ours += (lengths[0], lengths[-1], round(np.average(lengths, weights=by_length[lengths - 1]), 2))
        for title, row in ((one.name, ours), (f"  paper's {peer}", PAPER_ENTITIES[peer] + PAPER_PATHS[peer])):
            print(f"{title:18}" + "".join(f"{figure:11,}" for figure in row))

    subtypes = {one.name: one.whole["concepts"].contexts.filter(role="subtype") for one in studies}
    print("\nTable 4: the commonest subtypes, and their posts")
    for name, table in subtypes.items():
        print(f"{name}:", ", ".join(f"{local_name(iri)} {n}" for iri, n in table["iri", "support"].head(10).rows()))
        print(f"  paper's {COUNTERPARTS[name]}: {PAPER_SUBTYPES[COUNTERPARTS[name]]}")
    print("\nTable 9 and Figure 7: the commonest subtypes' sentiment, and the shares of all that are +, 0 and −")
    for one in studies:
        scores, iris = {entry.term: entry.score for entry in one.whole["concepts"].lexicon}, subtypes[one.name]["iri"]
        signs = ["0+−"[int(np.sign(scores.get(iri, 0)))] for iri in iris]
        shares = " ".join(f"{100 * Counter(signs)[sign] / len(signs):.0f}%" for sign in "+0−")
        print(
            f"{one.name}:", ", ".join(f"{local_name(iri)} {signs[n]}" for n, iri in enumerate(iris[:10])), "|", shares
        )
    print(f"  paper: {PAPER_LEANINGS} | 9% 90% 1%")


def show_scores(title: str, systems: list[str], studies: list[Study], by_set: bool = True) -> None:
    heads = ("acc", "neg P", "neg R", "neg F1", "pos P", "pos R", "pos F1", "P", "R", "F1", "AUC")
    print(f"\n{title}\n{'':28}" + "".join(f"{head:>7}" for head in heads) + "   F1 gain (95%), Wilcoxon's p")
    blocks = [(one.name, COUNTERPARTS[one.name], [one]) for one in studies if by_set]
    for name, peer, members in [*blocks, ("mean", "Average", studies)]:
        for system in systems:
            gain = members[0].scores.filter(system=system, measure="macro-F1").row(0, named=True)
            tail = ""
            if name != "mean" and gain["baseline"]:
                low, middle, high = (100 * gain[column] for column in ("gain_low", "gain", "gain_high"))
                tail = f"   {middle:+.1f} ({low:+.1f} to {high:+.1f}), {gain['wilcoxon_p']:.1g}"
            row = np.mean([one.row(system) for one in members], axis=0)
            print(f"{name:14}{system:14}" + "".join(f"{figure:7.2f}" for figure in row) + tail)
            if (peer, system) in PAPER:
                print(f"{'  paper: ' + peer:28}" + "".join(f"{figure:>7}" for figure in PAPER[peer, system]))


def changes(adaptation: Adaptation) -> list[float]:
    roles, old, new = adaptation.context.roles, adaptation.context.priors, adaptation.revision.scores
    listed, unseen = (roles == Role.ENTRY) & (old != 0), roles == Role.WORD
    shares = (
        listed[listed | unseen], (old * new < 0)[listed], ((old * new > 0) & (old != new))[listed],
        new[unseen] > 0, new[unseen] < 0, new[unseen] > 1, new[unseen] < -1,
    )  # fmt: skip
    return [100 * share.mean() for share in shares]


def show_changes(studies: list[Study]) -> None:
    heads = ("found", "flipped", "strength", "new +", "new −", "new > +1", "new < −1")
    print(f"\nTable 8: percentages of words, mean of the sets\n{'':12}" + "".join(f"{head:>10}" for head in heads))
    for method in NAMES:
        row = np.mean([changes(one.whole[method]) for one in studies], axis=0)
        print(f"{method:12}" + "".join(f"{figure:10.2f}" for figure in row))
        if method in PAPER_CHANGES:
            print(f"{'  paper':12}" + "".join(f"{figure:10.2f}" for figure in PAPER_CHANGES[method]))


def skewed_f1(one: Study, lexicon: Lexicon, skew: int) -> list[float]:
    """Macro-F1 of the original, context and concepts, once the balanced set loses `skew` percent of one class.

    A positive skew takes negative posts away. Each version is adapted as a whole, and the three modes are averaged.
    """
    random = np.random.default_rng(0)
    sides = {side: random.permutation(np.flatnonzero(one.gold == side)) for side in (1, -1)}
    size = min(map(len, sides.values()))
    kept = np.concatenate([posts[: size * (100 - max(-side * skew, 0)) // 100] for side, posts in sides.items()])
    stream = tokenised([one.texts[post] for post in kept])

    def f1(options: Options) -> float:
        verdicts = verdicts_of(System("", lexicon, options).adapted(stream, one.links), stream)
        return 100 * measure(one.gold[kept], verdicts)[TWO_CLASSES, "macro-F1"].value

    return [f1(Options("none")), *(np.mean([f1(Options(m, mode)) for mode in MODES]) for m in ("context", "concepts"))]


def show_skew(studies: list[Study], lexicon: Lexicon) -> None:
    skews = np.arange(-90, 100, 10)
    rows = np.array([np.mean([skewed_f1(one, lexicon, skew) for one in studies], axis=0) for skew in skews])
    print("\nFigure 6: macro-F1 by class skew (above 0: towards positive), mean of the sets and modes")
    print(f"{'skew':>20}{'Original':>10}{'context':>10}{'concepts':>10}")
    means = {"negative, mean": rows[skews < 0].mean(axis=0), "positive, mean": rows[skews > 0].mean(axis=0)}
    for title, row in [*zip((f"{skew:+}%" for skew in skews), rows, strict=True), *means.items()]:
        print(f"{title:>20}" + "".join(f"{figure:10.2f}" for figure in row))
    print("  paper: adapting gains 3 at every positive skew, and 1 at negative skews up to 60%, then nothing;")
    print("  positive skews score 2.6 below negative ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(COUNTERPARTS))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--graph", type=Path, help="an index of the DBpedia slice")
    args = parser.parse_args()

    lexicon = Lexicon.load(DATA / "lexicons" / "sentistrength")
    with tempfile.TemporaryDirectory() as folder:
        linker = Linker(slice_graph(args.graph, Path(folder)))
        studies = [study(name, lexicon, linker, args.repeats) for name in args.sets or COUNTERPARTS]
        print(f"{FOLDS} folds, repeats: {args.repeats}. {TIE_RULE}")
        print(", ".join(f"{s.name}: {(s.gold < 0).sum():,} negative, {(s.gold > 0).sum():,} positive" for s in studies))
        show_semantics(studies)
        show_scores("Table 6: context", [*BASELINES, *NAMES["context"]], studies)
        show_scores(
            "Table 7: the semantic models", [*BASELINES, *NAMES["concepts"], *NAMES["relations"]], studies, False
        )
        show_changes(studies)
        show_scores("Table 11: concepts", list(NAMES["concepts"]), studies)
        show_scores("Table 12: relations", list(NAMES["relations"]), studies)
        show_scores("Equation 4 as its prose has it, and more iterations", [*FEWER, *LONGER], studies)
        show_skew(studies, lexicon)


if __name__ == "__main__":
    main()
