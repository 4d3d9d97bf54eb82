import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from kg_sentiment import moves
from kg_sentiment.atomic import staging_in
from kg_sentiment.output_folder import MANIFEST, OutputFolder, all_of
from tests.adapt.corpora import EXAMPLES
from tests.induce.synthetic import posts_of

POSTS, GRAPH = EXAMPLES / "posts.csv", EXAMPLES / "graph.ttl"
RELEASED = Path(__file__).parents[1] / "released"
QUICK = ("--lexicon", "own.tsv", "--method", "context")
# Each command that writes a folder, and one of its files.
FOLDER_COMMANDS = {
    "adapt": (["adapt", "posts.csv", *QUICK], "lexicon.tsv"),
    "report": (["report", "posts.csv", "--lexicon", "own.tsv"], "scores.csv"),
    "evaluate": (["evaluate", "posts.csv", *QUICK], "shares.csv"),
    "induce": (["induce", "marked.txt", "--dimensions", "4"], "lexicon.tsv"),
    "index": (["index", "graph.ttl"], "index.json"),
    "export": (["export", "own.tsv", "--format", "sentistrength"], "EmotionLookupTable.txt"),
}
folder_commands = pytest.mark.parametrize(("words", "name"), FOLDER_COMMANDS.values(), ids=FOLDER_COMMANDS)


@pytest.fixture(autouse=True)
def inputs(run):
    Path("posts.csv").write_text("".join(POSTS.read_text("utf-8").splitlines(keepends=True)[:80]), "utf-8")
    shutil.copy(GRAPH, "graph.ttl")
    Path("own.tsv").write_text("great\t3\nawful\t-3\nangry\t-3\n")
    Path("marked.txt").write_text("\n".join(posts_of(size=120)))
    Path("pairs.tsv").write_text("source\ttarget\tnote\nSeattle\tDenver\tkeep me\n")
    Path("targets.tsv").write_text("name\ttarget\ngate\tGate\n")


def tree(folder="."):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_refused(run, words, named, cause):
    before = tree()
    result = run(*words)
    assert (result.exit_code, tree()) == (2, before)
    assert f"{named} {cause}" in " ".join(result.stderr.split())


@folder_commands
def test_a_folder_is_rewritten_with_no_flag_until_a_file_is_edited(run, words, name):
    assert run(*words, "--out", "out").exit_code == 0
    Path("out/notes.txt").write_text("mine")
    Path("out", name).chmod(0o600)
    first = tree()
    assert (run(*words, "--out", "out").exit_code, tree()) == (0, first)
    assert Path("out", name).stat().st_mode & 0o777 == 0o600
    with Path("out", name).open("a") as file:
        file.write("\n")
    assert_refused(run, [*words, "--out", "out"], Path("out", name), "was edited")


@folder_commands
def test_a_file_that_only_has_an_outputs_name_stays(run, words, name):
    Path(name).write_text("mine")
    assert_refused(run, [*words, "--out", "."], name, "was not written by")


@folder_commands
def test_what_cannot_be_verified_is_kept_as_a_copy(run, words, name):
    run(*words, "--out", "out")
    fresh = tree("out")
    Path("out", MANIFEST).unlink()
    Path("out", name).write_bytes(fresh[name] + b"\n")
    result = run(*words, "--out", "out")
    assert tree("out") == fresh | {str(Path("previous", name)): fresh[name] + b"\n"}
    assert name in result.stderr


def test_a_released_folder_is_rewritten_and_a_copy_kept(run):
    shutil.copytree(RELEASED / "adapted", "out")
    old = tree("out")
    assert_refused(run, ["report", "posts.csv", "--lexicon", "own.tsv", "--out", "out"], "lexicon.tsv", "was not")
    Path("out/by_group.csv").write_text("mine")
    assert run("adapt", "posts.csv", *QUICK, "--out", "out").exit_code == 0
    assert set(old.values()) <= set(tree("out").values())
    assert Path("out/previous/lexicon.tsv").read_bytes() == old["lexicon.tsv"] != Path("out/lexicon.tsv").read_bytes()
    assert Path("out/by_group.csv").read_text() == "mine"


def test_a_folder_belongs_to_one_kind_of_run(run):
    run("adapt", "posts.csv", *QUICK, "--out", "out")
    for command in ("report", "induce"):
        assert_refused(run, [*FOLDER_COMMANDS[command][0], "--out", "out"], "lexicon.tsv", "was written by adapt")
    assert_refused(run, ["score", "posts.csv", "--out", "out/changes.csv"], "changes.csv", "is part of an output")
    for words in (["evaluate", "posts.csv", *QUICK, "--out", "out"], ["export", "out", "--out", "out/a.ttl"]) * 2:
        assert run(*words).exit_code == 0


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["adapt", "posts.csv", "--lexicon", "out"], "lexicon.tsv"),
        (["adapt", "posts.csv", "--lexicon", "out/lexicon.tsv"], "lexicon.tsv"),
        (["adapt", "out/scores.csv"], "scores.csv"),
        (["report", "posts.csv", "--lexicon", "out"], "lexicon.tsv"),
    ],
)
def test_a_folders_own_file_is_safe_as_an_input(run, words, name):
    run("adapt", "posts.csv", *QUICK, "--out", "out")
    assert_refused(run, [*words, "--out", "out"], name, "is an input")


def test_posts_with_the_name_of_an_output_are_safe(run):
    Path("a").mkdir()
    shutil.copy("posts.csv", "a/entities.csv")
    assert_refused(run, ["adapt", "a/entities.csv", "--out", "a"], "entities.csv", "is an input")


def test_a_filled_in_list_of_names_is_kept(run):
    job = ["adapt", "posts.csv", *QUICK, "--graph", "graph.ttl", "--out", "out"]
    run(*job)
    shutil.copy("targets.tsv", "out/unlinked.tsv")
    assert_refused(run, job, "unlinked.tsv", "was edited")
    assert run(*job, "--targets", "out/unlinked.tsv").exit_code == 0
    assert Path("out/unlinked.tsv").read_bytes() == Path("targets.tsv").read_bytes()
    assert "topic:Gate" in Path("out/entities.csv").read_text("utf-8")
    assert_refused(run, job, "unlinked.tsv", "was edited")
    link = ["link", "posts.csv", "--graph", "graph.ttl", "--unlinked"]
    assert_refused(run, [*link, "targets.tsv"], "targets.tsv", "has targets filled in")
    assert [run(*link, "names.tsv").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "words",
    [
        "score book.xlsx --out book.xlsx",
        "score posts.csv --out alias.csv",
        "score . --out posts.csv",
        "score posts.csv --lexicon own.tsv --out own.tsv",
        "relations pairs.tsv --graph graph.ttl --out pairs.tsv",
        "relations pairs.tsv --graph graph.ttl --paths-out pairs.tsv",
        "link posts.csv --graph graph.ttl --out graph.ttl",
        "link posts.csv --targets targets.tsv --unlinked targets.tsv",
        "compare vader own.tsv --out own.tsv",
        "export own.tsv --format vader --out own.tsv",
        "cache export posts --cache . --out graph-cache.sqlite",
    ],
)
def test_no_command_writes_over_its_input(run, words):
    book = openpyxl.Workbook()
    book.active.append(["great"])
    book.create_sheet("other")
    book.save("book.xlsx")
    Path("alias.csv").symlink_to("posts.csv")
    Path("graph-cache.sqlite").touch()
    assert_refused(run, words.split(), words.split()[-1], "is an input")


def test_standard_input_is_an_input_too():
    before = tree()
    with Path("posts.csv").open() as posts:
        done = subprocess.run([sys.executable, "-m", "kg_sentiment", "score", "-", "--out", "posts.csv"], stdin=posts)
    assert (done.returncode, tree()) == (2, before)


def test_two_outputs_need_two_names(run):
    words = ["relations", "pairs.tsv", "--graph", "graph.ttl", "--out", "a.tsv", "--paths-out", "./a.tsv"]
    assert_refused(run, words, "a.tsv", "is named for two")


def write(text, names="abc", meanwhile=lambda: None):
    with OutputFolder(Path("out"), "test", names, all_of("none")).replacing() as staged:
        for name in names:
            (staged / name).write_text(text)
        meanwhile()


def test_an_edit_made_during_the_run_is_kept():
    write("old")
    write("new", "ab", meanwhile=lambda: Path("out/a").write_text("edited"))
    kept = tree("out")
    del kept[MANIFEST]
    assert kept == {"a": b"new", "b": b"new", str(Path("previous/a")): b"edited"}


# It writes the folder, and is killed with its process group at the nth call that touches the system.
VICTIM = """
import itertools, os, signal, sys
from pathlib import Path
from kg_sentiment.output_folder import OutputFolder, all_of

for last in itertools.count():
    input()
    if not os.fork():
        os.setsid()
        calls = itertools.count()
        sys.setprofile(
            lambda frame, event, called: event == "c_return"
            and called.__name__ in ("mkdir", "rename", "replace", "unlink", "rmdir", "fork_exec", "waitpid", "flock")
            and next(calls) == last
            and os.killpg(0, signal.SIGKILL)
        )
        with OutputFolder(Path("out"), "test", "bcd", all_of("none")).replacing() as staged:
            for name in "bcd":
                (staged / name).write_text("new")
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX signals")
def test_a_kill_at_any_point_leaves_the_old_folder_or_the_new_one():
    def visible():
        return {name: text for name, text in tree("out").items() if not name.startswith(".")}

    write("new", "bcd")
    new = visible()
    write("old")
    old, outcomes, status = visible(), [], None
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", VICTIM], text=True, **pipes) as victim:
        while status != 0:
            print(file=victim.stdin, flush=True)
            status = int(victim.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            deadline = time.monotonic() + 1  # for the mover, which outlives the command
            while list(Path("out").glob(".*/.journal")) and time.monotonic() < deadline:
                time.sleep(0.01)
            outcomes.append([old, new].index(visible()))
            write("old")
            assert (tree("out"), len(list(Path("out").iterdir()))) == (old, len(old))
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(0), outcomes.count(1)) > 3


def journal_of(pairs):
    Path("out/.unfinished-12345678").mkdir(parents=True)
    journal = Path("out/.unfinished-12345678/.journal")
    journal.write_text(json.dumps(pairs))
    return journal


def test_the_next_run_finishes_a_swap_that_was_cut_off():
    journal = journal_of([["../a", "old-a"], ["../b", "old-b"], ["new-a", "../a"], ["new-b", "../b"]])
    for name, text in {"old-a": "old", "old-b": "old", "../a": "new", "new-b": "new"}.items():
        (journal.parent / name).write_text(text)
    with staging_in(Path("out")):
        assert {name: tree("out")[name] for name in "ab"} == {"a": b"new", "b": b"new"}
    assert sorted(tree("out")) == ["a", "b"]


def test_a_swap_that_fails_is_undone():
    journal = journal_of([["../a", "old-a"], ["new-a", "../a"], ["new-b", "../missing/b"]])
    for name, text in {"../a": "old", "new-a": "new", "new-b": "new"}.items():
        (journal.parent / name).write_text(text)
    with pytest.raises(FileNotFoundError):
        moves.carry_out(journal)
    assert (Path("out/a").read_text(), journal.exists()) == ("old", False)


def test_a_journal_moves_nothing_from_outside_its_folder():
    journal_of([["../../own.tsv", "taken"]])
    write("new")
    assert Path("own.tsv").exists()


def test_a_live_runs_files_are_no_leftovers():
    with staging_in(Path("out")) as staging:
        (staging / "half").touch()
        write("new")
        assert (staging / "half").exists()
