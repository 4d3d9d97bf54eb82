import bz2
import contextlib
import functools
import gzip
import json
import lzma
import random
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.errors import InputError
from kg_sentiment.graph import open_graph
from kg_sentiment.graph.index import parsing
from kg_sentiment.graph.index.build import build_index
from kg_sentiment.graph.index.store import Index
from kg_sentiment.graph.index.strings import END, StringInterner
from kg_sentiment.graph.terms import expand
from tests.graph import world
from tests.graph.world import DBO, HUB, PAIRS, R

LABEL = expand("rdfs:label")
NODES = [f"{R}n{number}" for number in range(7)]


def check_world(source):
    graph = open_graph(source)
    assert graph.count_paths(PAIRS).exact == world.expected()
    assert len(graph.candidates(["Beyoncé", 'say "AT&T", } #', "C++", "😀 face", "BHO"])) == 5


@given(
    st.sets(
        st.tuples(st.sampled_from(NODES), st.sampled_from([DBO + "a", DBO + "b"]), st.sampled_from(NODES)), min_size=1
    )
)
def test_random_multigraphs(triples):
    source = rdflib.Graph()
    for triple in triples:
        source.add(tuple(map(rdflib.URIRef, triple)))
    graph, pairs = open_graph(source), [(one, other) for one in NODES[:3] for other in NODES if one != other]
    expected = world.count_with_networkx(triples, pairs, 4)
    for max_length in (1, 2, 3, 4):
        assert graph.count_paths(pairs, max_length).exact == {pair: row[:max_length] for pair, row in expected.items()}


@given(st.lists(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=32), max_size=3))))
def test_strings_are_numbered_and_found(batches):
    numbering, seen = StringInterner(), {}
    for batch in batches:
        assert numbering.add(END.join(batch), len(batch)).tolist() == [seen.setdefault(s, len(seen)) for s in batch]
    strings = numbering.finish()
    assert strings.find(["a\0b", *seen, "absent"]).tolist() == [-1, *seen.values(), -1]
    assert strings.take(np.arange(len(seen))) == list(seen)


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("dump.ttl.bz2", lambda data: bz2.compress(data[:999]) + bz2.compress(data[999:])),
        ("labels_lang=en.ttl.bzip2", gzip.compress),
        ("dump.nt.xz", lzma.compress),
        ("no-extension", lambda data: b"\xef\xbb\xbf# started\r\n" + data.replace(b"\n", b"\r\n").rstrip()),
        ("tabs.NT", lambda data: data.replace(b"> <", b">\t<")),
        ("repeated.nt", lambda data: data * 2),
    ],
)
def test_dumps_as_published(world_file, tmp_path, monkeypatch, name, encode):
    monkeypatch.setattr(parsing, "_BLOCK_BYTES", 30_000)
    (tmp_path / name).write_bytes(encode(world_file.read_bytes()))
    check_world(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "syntax"), [("g.ttl", "turtle"), ("g", "turtle"), ("g.owl.gz", "xml"), ("g.jsonld", "json-ld")]
)
def test_other_syntaxes(world_file, tmp_path, name, syntax):
    data = rdflib.Graph().parse(world_file).serialize(format=syntax, encoding="utf-8")
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    check_world(tmp_path / name)


def test_malformed_lines_are_skipped_and_counted(world_file, tmp_path, run):
    broken = [
        f"<{R}a^b> <{DBO}p> <{HUB}> .",
        f'<{R}a\\"b> <{DBO}p> <{HUB}> .',
        f"<{R}a b> <{DBO}p> <{HUB}> .",
        f'<{HUB}> <{LABEL}> "bad \\u12 escape"@en .',
        f'<{HUB}> <{LABEL}> "unclosed@en .',
        f'<{HUB}> <{LABEL}> "caf\xe9"@en .',
        f"<{HUB}> <{DBO}p>",
    ]
    escaped = f'<{R}Caf\\u00E9> <{LABEL}> "Caf\\u00E9"@EN .\n\n# completed\n'
    dump = tmp_path / "dump.ttl"
    dump.write_bytes("\n".join([*broken, escaped]).encode("latin-1") + world_file.read_bytes())
    assert "skipped 7 malformed" in run("index", dump, "--out", tmp_path / "index").stderr
    check_world(tmp_path / "index")
    graph = open_graph(tmp_path / "index")
    assert (graph.degrees([HUB]), graph.labels([HUB, R + "Café"])) == ({HUB: 130}, {R + "Café": "Café"})


def test_a_dump_by_url(world_file, tmp_path, run):
    (tmp_path / "dump.ttl.bz2").write_bytes(bz2.compress(world_file.read_bytes()))
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://me:hunter2@127.0.0.1:{site.server_port}"
        assert run("index", f"{base}/dump.ttl.bz2", "--out", tmp_path / "index").exit_code == 0
        missing = run("index", f"{base}/other.nt", "--out", tmp_path / "index")
        site.shutdown()
    assert "status 404" in missing.stderr
    assert "hunter2" not in missing.stderr
    check_world(tmp_path / "index")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("cut.nt.gz", gzip.compress(world.document().encode())[:-200], "incomplete"),
        ("cut.ttl.bz2", bz2.compress(world.document().encode())[:-200], "incomplete"),
        ("cut.nt", world.document().encode()[:-20], "ends in the middle of a line"),
        ("posts.csv", b"id,text\n1,hello\n", "no RDF triple"),
        ("empty.nt", b"", "no RDF triple"),
        ("broken.ttl", b"@prefix a: <http://a/> .\na:b c:d a:e .", "line 2"),
        ("missing.nt", None, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_leaves_the_earlier_index(world_file, tmp_path, run, name, content, words):
    build_index([world_file]).save(tmp_path / "index")
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = run("index", world_file, tmp_path / name, "--out", tmp_path / "index")
    assert result.exit_code == 1
    assert words in result.stderr
    check_world(tmp_path / "index")


def test_identity_follows_the_content(world_file, index_folder, tmp_path):
    assert open_graph(world_file).identity == open_graph(index_folder).identity
    (tmp_path / "other.nt").write_text(world.document().replace("Barack", "Barak"), encoding="utf-8")
    assert open_graph(tmp_path / "other.nt").identity != open_graph(index_folder).identity


def test_damaged_and_newer_indexes_are_refused(world_file, tmp_path):
    with pytest.raises(InputError, match="is no index"):
        open_graph(tmp_path)
    build_index([world_file]).save(tmp_path)
    array = tmp_path / "edges-columns.npy"
    array.write_bytes(array.read_bytes()[:300])
    with pytest.raises(InputError, match=r"damaged.*kg-sentiment index"):
        open_graph(tmp_path)
    np.save(array, np.zeros(3, np.int32))
    with pytest.raises(InputError, match="do not belong together"):
        open_graph(tmp_path)
    (tmp_path / "index.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        open_graph(tmp_path)


@pytest.mark.parametrize("version", [1, 2])
def test_any_damaged_byte_is_refused_or_harmless(index_folder, tmp_path, version):
    whole = index_folder if version == 2 else Path(__file__).parents[1] / "released" / "graph" / "index"
    folder, chance = shutil.copytree(whole, tmp_path / "index"), random.Random(0)
    truth = Index.load(whole)
    for file in [*sorted(folder.glob("*.npy")), folder / "index.json"]:
        content = file.read_bytes()
        for place in [chance.randrange(128), *chance.sample(range(128, len(content)), 8)]:
            file.write_bytes(
                content[:place] + bytes([content[place] ^ 1 << chance.randrange(8)]) + content[place + 1 :]
            )
            with contextlib.suppress(InputError):
                opened = Index.load(folder)  # such as after a change of padding
                assert all(map(np.array_equal, opened._arrays().values(), truth._arrays().values()))
                assert all(opened.metadata[key] == truth.metadata[key] for key in ("predicates", "triples"))
        file.write_bytes(content)
