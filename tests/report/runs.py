"""What the tests of reports and explanations share."""

from pathlib import Path

from click.testing import CliRunner

from kg_sentiment.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
POSTS, GRAPH = EXAMPLES / "posts.csv", EXAMPLES / "graph.ttl"
MARKUP = (
    "<script>document.title='run'</script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script> </template></style>{{ 7*7 }}",
)


def run(*words, status=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, words)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
