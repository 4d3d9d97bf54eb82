import numpy as np
import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.induce import labels
from kg_sentiment.induce.labels import NEGATIVE, NEUTRAL, POSITIVE, UNLABELLED
from kg_sentiment.text import tokenize


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("at last :-)))", POSITIVE),
        ("bene👍🏽", POSITIVE),
        ("not happy :(", NEGATIVE),
        ("تعبت 💔", NEGATIVE),
        ("see this :) http://t.co/a", POSITIVE),
        ("yes :) and no :(", UNLABELLED),
        ("yes :) and no :( http://t.co/a", UNLABELLED),
        ("results http://t.co/a", NEUTRAL),
        ("results http://t.co/a #BigNews @desk", NEUTRAL),
        ("http://t.co/a is down", UNLABELLED),
        (None, UNLABELLED),
    ],
)
def test_a_post_is_labelled_by_its_markers(post, expected):
    found, _ = labels.find_markers(tokenize([post]), labels.marker_lexicon())
    assert labels.marker_classes(found, found.ends_in_link).tolist() == [expected]


def test_a_marker_covers_the_words_of_its_hashtag():
    _, matches = labels.find_markers(tokenize(["rain #SoHappy again"]), labels.marker_lexicon(["#sohappy"]))
    assert (matches >= 0).tolist() == [False, True, True, True, False]


def test_a_usual_marker_can_change_sides():
    assert labels.marker_lexicon(negative=["🙂"])["🙂"] == -1


@pytest.mark.parametrize(
    "given", [[" Positive", "NEG", "neutral", ""], [1, -1, 0, None], [1.0, -1.0, 0.0, np.nan], ["+1", "-1", "0", None]]
)
def test_labels_as_people_write_them(given):
    assert labels.given_classes(given).tolist() == [POSITIVE, NEGATIVE, NEUTRAL, UNLABELLED]


@pytest.mark.parametrize("given", [[0, 1], [1, 2, 5], ["positive", "angry"]])
def test_unclear_labels_are_refused(given):
    with pytest.raises(InputError, match="label-map"):
        labels.given_classes(given)


def test_repeats_vote_on_their_label():
    given = np.array([UNLABELLED, NEGATIVE, POSITIVE, NEGATIVE, POSITIVE, NEUTRAL, NEUTRAL])
    assert labels.majority_classes(given, np.array([0, 0, 1, 1, 2, 2, 2])).tolist() == [NEGATIVE, UNLABELLED, NEUTRAL]


def test_classes_kinds_of_face_and_emoji_are_balanced():
    typed = -1
    groups = [(POSITIVE, typed, 1000), (POSITIVE, 1, 9000), (POSITIVE, 2, 1000), (NEGATIVE, typed, 4000)]
    groups += [(NEGATIVE, 3, 200), (NEUTRAL, typed, 7000), (UNLABELLED, typed, 50)]
    classes, emoji, sizes = np.array(groups).T
    weights = labels.balanced_weights(classes.repeat(sizes), emoji.repeat(sizes))
    assert np.add.reduceat(weights, sizes.cumsum() - sizes) == pytest.approx([1000, 100, 100, 1000, 200, 1200, 0])
