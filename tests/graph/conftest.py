from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from benchmarks.servers import Oxigraph, Virtuoso
from kg_sentiment.cli import main
from kg_sentiment.graph import open_graph
from kg_sentiment.graph.index.build import build_index
from tests.graph import world
from tests.graph.proxy import Proxy
from tests.programs import require


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_SENTIMENT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def world_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "world.nt"
    path.write_text(world.document(), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def named_graphs(world_file):
    """The world, a second graph that repeats its relations, and a third with nodes of its own."""
    copy, other = world_file.with_name("copy.nt"), world_file.with_name("other.nt")
    copy.write_text(world.n_triples(world.RELATIONS), encoding="utf-8")
    other.write_text(world.n_triples([(world.R + "Left", world.DBO + "faces", world.R + "Right")]))
    return {world.MAIN: [world_file], world.COPY: [copy], world.OTHER: [other]}


@pytest.fixture(scope="session")
def index_folder(world_file):
    build_index([world_file]).save(world_file.with_name("index"))
    return world_file.with_name("index")


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory, named_graphs):
    """Its row cap is below the size of the world's hubs."""
    require("virtuoso-t")
    with Virtuoso(tmp_path_factory.mktemp("virtuoso"), named_graphs, row_cap=60) as server:
        yield server


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory, named_graphs):
    require("oxigraph")
    with Oxigraph(tmp_path_factory.mktemp("oxigraph"), named_graphs) as server:
        yield server


@pytest.fixture(params=["index", "file", "rdflib", "virtuoso", "oxigraph"])
def source(request, world_file, index_folder):
    if request.param == "rdflib":
        import rdflib

        return rdflib.Graph().parse(world_file)
    return {"index": index_folder, "file": world_file}.get(request.param) or request.getfixturevalue(request.param).url


@pytest.fixture
def graph(source):
    with open_graph(source) as opened:
        yield opened


@pytest.fixture
def proxy_for(request):
    """Start a proxy in front of one of the servers."""
    with ExitStack() as stack:

        def start(tamper=None, server="oxigraph"):
            proxy = Proxy(request.getfixturevalue(server).url, tamper)
            stack.callback(proxy.stop)
            return proxy

        yield start


@pytest.fixture
def run():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def pairs_file(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"{one}\t{other}\n" for one, other in [("source", "target"), *world.PAIRS]), "utf-8")
    return path
