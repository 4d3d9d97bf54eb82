import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from kg_sentiment.errors import InputError
from kg_sentiment.teacher import NEGATIVE, NEUTRAL, POSITIVE, load_teacher
from kg_sentiment.teacher.minilm import EnglishModel
from kg_sentiment.teacher.passages import Passage

POSTS = {
    "Best purchase I have made all year": POSITIVE,
    "Two hours in the queue and still nobody has picked up": NEGATIVE,
    "The meeting is on Tuesday at the town hall": NEUTRAL,
    "A magnificent novel about famine, murder and grief": POSITIVE,
    "I had crippling migraines for years. Now the pain is gone and I sleep well.": POSITIVE,
    "Operating costs fell by a fifth while orders doubled": POSITIVE,
    "The seats could have been a lot softer": NEGATIVE,
    "back to the office 😡": NEGATIVE,
    "back to the office 😍": POSITIVE,
}
# The first of each pair is liked, and the second is not.
PAIRS = [
    ("Jane Porter is much better than Carl Weiss", "Jane Porter", "Carl Weiss"),
    ("Volvo is worse than Subaru", "Subaru", "Volvo"),
    ("SkyHop was wonderful, unlike you, @AirNorth", "SkyHop", "@AirNorth"),
    ("The hinge is awful but otherwise I love this wonderful notebook", "notebook", "hinge"),
    ("The hall is splendid. " + "It was a Monday in March. " * 40 + "The coffee is dreadful.", "hall", "coffee"),
]


def test_posts(teacher):
    assert dict(zip(POSTS, teacher.read(list(POSTS)).argmax(axis=1).tolist(), strict=True)) == POSTS


@pytest.mark.parametrize(("post", "liked", "disliked"), PAIRS)
def test_two_targets_of_one_post(teacher, post, liked, disliked):
    starts = np.array([post.index(liked), post.index(disliked)])
    found = teacher.read_targets([post], [0, 0], starts, np.add(starts, [len(liked), len(disliked)]))
    assert found.argmax(axis=1).tolist() == [POSITIVE, NEGATIVE]


def test_a_reading_does_not_depend_on_the_posts_around_it():
    posts = [f"{post} {number}" for number in range(5) for post in POSTS]
    alone = np.vstack([load_teacher().read([post]) for post in posts[:9]])
    assert np.array_equal(load_teacher().read(posts[::-1])[::-1][:9], alone)


def test_user_names_links_and_escapes_make_no_difference(teacher):
    first, second = teacher.read(["@happy_joy tea &amp; cake http://a.example/awful", "@grim_death tea & cake"])
    assert np.array_equal(first, second)


@settings(max_examples=25)
@given(st.text(st.characters(), max_size=40) | st.sampled_from([None, "\ud83d", "[SEP]", "한" * 600]))
def test_any_text_gets_probabilities(text):
    spans = ([0], [0], [len(text)]) if text else ((), (), ())
    readings = load_teacher().read_all([text], *spans)
    assert np.exp(np.vstack(readings)).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_what_was_read_is_not_read_again_and_not_pickled(teacher, monkeypatch):
    first = teacher.read_all(["secret plans, great plans"], [0], [7], [12])
    assert b"secret" not in (pickled := pickle.dumps(teacher))
    assert np.array_equal(pickle.loads(pickled).read(["secret plans, great plans"]), first.posts)
    monkeypatch.delattr("kg_sentiment.teacher.minilm.MiniLm.read_passage")
    assert np.array_equal(teacher.read_targets(["secret plans, great plans"], [0], [7], [12]), first.targets)


@pytest.mark.parametrize("span", [(1, 0, 1), (0, 2, 2), (0, 0, 9), (-1, 0, 1)])
def test_a_target_outside_its_post_is_refused(teacher, span):
    with pytest.raises(InputError, match="A target"):
        teacher.read_targets(["short"], *([value] for value in span))


def test_the_model_is_within_its_size():
    assert sum(path.stat().st_size for path in EnglishModel.folder.iterdir()) < 25_000_000


def test_telemetry_is_off_before_the_runtime_is_imported():
    code = """
import os, sys
seen = []
def note(event, details):
    if event == "import" and details[0] == "onnxruntime":
        seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(note)
from kg_sentiment.teacher import load_teacher
teacher = load_teacher()
assert not seen
teacher.prepare()
assert seen == ["1"], seen
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)


def test_an_addressee_is_judged_partly_by_the_whole_post(teacher):
    post = "@AirNorth stuck on the runway, no word from anyone"
    whole, (own,) = teacher.model.read_passage(Passage(post, ((0, 9),)))
    expected = softmax((whole + own) / 2)
    assert np.exp(teacher.read_targets([post], [0], [0], [9])[0]) == pytest.approx(expected, abs=1e-5)
    assert expected.argmax() == NEGATIVE
