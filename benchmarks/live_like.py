"""Generate what the live DBpedia has and its slice lacks, to load beside the slice.

Run: python benchmarks/live_like.py OUT.nt.gz. It needs the DBpedia slice in $KG_SENTIMENT_DATA/dbpedia.
None of the generated triples states a new fact or gives an entity a name that a post would use.
"""

import gzip
import os
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kg_sentiment.graph.terms import expand

DBO, DBP, DBR = (f"<{expand(prefix)}" for prefix in ("dbo:", "dbp:", "dbr:"))
TYPE, LABEL, SUBCLASS, SUBJECT = (
    f"<{expand(name)}>" for name in ("rdf:type", "rdfs:label", "rdfs:subClassOf", "dct:subject")
)
LINK, YAGO = f"{DBO}wikiPageWikiLink>", "<http://dbpedia.org/class/yago/Kind{}>"
HUBS, LINKS_TO_TOP_HUB, YAGO_CLASSES = 300, 150_000, 30_000


def generate(slice_folder: Path) -> Iterator[tuple[str, str, str]]:
    chance, degrees = random.Random(0), Counter[str]()
    for path in sorted(slice_folder.glob("relations-*.nt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for subject, predicate, value, _ in map(str.split, lines):
                degrees.update((subject, value))
                if chance.random() < 0.3:
                    yield subject, LINK, value
                if chance.random() < 0.2 and predicate.startswith(DBO):
                    yield subject, DBP + predicate.removeprefix(DBO), value
    entities = list(degrees)
    for rank, (hub, _) in enumerate(degrees.most_common(HUBS), 1):
        yield from ((page, LINK, hub) for page in chance.sample(entities, LINKS_TO_TOP_HUB // rank))
    yield from ((YAGO.format(number), SUBCLASS, YAGO.format(number // 8)) for number in range(1, YAGO_CLASSES))
    for number, (entity, _) in enumerate(degrees.most_common(100_000)):
        yield from ((entity, TYPE, YAGO.format(kind)) for kind in chance.sample(range(YAGO_CLASSES), 5))
        yield entity, SUBJECT, f"{DBR}Category:Generated_{number % 1000}>"
        for kind in ("Redirects", "Disambiguates"):
            page = f"{DBR}Generated_{kind}_{number}>"
            yield page, f"{DBO}wikiPage{kind}>", entity
            yield page, LABEL, f'"Generated {kind} {number}"@en'


def write(slice_folder: Path, path: Path) -> Path:
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        file.writelines(f"{subject} {predicate} {value} .\n" for subject, predicate, value in generate(slice_folder))
    return path


if __name__ == "__main__":
    write(Path(os.environ["KG_SENTIMENT_DATA"], "dbpedia"), Path(sys.argv[1]))
