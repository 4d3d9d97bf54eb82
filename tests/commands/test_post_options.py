from pathlib import Path

import pytest
from click.testing import CliRunner

from kg_sentiment.cli import main


@pytest.fixture(autouse=True)
def reviews(run):
    Path("reviews.csv").write_text("Export\n\nshop,town,title,body\na,b,Awful,It came on Monday\nc,d,Great,So it did\n")


def test_columns_are_joined_and_the_run_says_so(run):
    result = run("score", "reviews.csv", "--text-column", "title", "--text-column", "body")
    assert result.stderr == "Reading reviews.csv as CSV; text from 'title', 'body'; rows above the table left out: 1.\n"
    assert result.stdout.index("negative") < result.stdout.index("positive")


@pytest.mark.parametrize("command", ["adapt", "report", "evaluate"])
def test_a_second_group_column_does_not_replace_the_first(run, command):
    result = run(command, "reviews.csv", "--out", "out", "--group-column", "shop", "--group-column", "town")
    assert (result.exit_code, "shop, town" in result.stderr) == (2, True)


def test_a_console_without_emoji_gets_their_codes():
    result = CliRunner(charset="cp1252").invoke(main, ["explain", "great 😍"], catch_exceptions=False)
    assert "\\U0001f60d" in result.stdout
