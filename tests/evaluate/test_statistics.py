import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn import metrics

from kg_sentiment import LexiconAdapter
from kg_sentiment.evaluate.measures import THREE_CLASSES, TWO_CLASSES, Verdicts, measure
from kg_sentiment.evaluate.shares import estimated_shares
from kg_sentiment.evaluate.systems import tokenised, verdicts_of
from kg_sentiment.tables.labels import read_labels


def simulated(size, skill=1.0, seed=0):
    """Labels, and the verdicts of a lexicon that leans positive. Its scores are whole, so many tie."""
    random = np.random.default_rng(seed)
    gold = random.choice([-1.0, 0, 1], size, p=[0.6, 0.25, 0.15])
    scores = np.rint(skill * gold + 0.6 + random.normal(size=size))
    return gold, Verdicts(scores, np.sign(scores), abs(scores))


def everyone(size):
    return sparse.csr_array(np.ones((1, size)))


def net_coverage(gold, groups, verdicts, draws):
    """By group: how often the interval for net sentiment covers the truth with 200 labels, and its mean width."""
    random, truth = np.random.default_rng(1), groups @ gold / groups.sum(axis=1)
    samples = (np.where(random.permutation(len(gold)) < 200, gold, np.nan) for _ in range(draws))
    _, lows, highs = np.array([estimated_shares(sample, groups, verdicts) for sample in samples])[..., 3].swapaxes(0, 1)
    return ((lows <= truth) & (truth <= highs)).sum(axis=0) / np.isfinite(lows).sum(axis=0), np.nanmean(highs - lows, 0)


def test_measures_equal_scikit_learns():
    gold, verdicts = simulated(500)
    found, polar = measure(gold, verdicts), gold != 0
    tasks = {
        TWO_CLASSES: (gold[polar], np.where(verdicts.scores[polar] > 0, 1, -1), ["negative", "positive"]),
        THREE_CLASSES: (gold, verdicts.classes, ["negative", "neutral", "positive"]),
    }
    for task, (truth, predicted, names) in tasks.items():
        expected = metrics.classification_report(truth, predicted, target_names=names, output_dict=True)
        assert found[task, "accuracy"].value == pytest.approx(expected["accuracy"])
        assert found[task, "macro-F1"].value == pytest.approx(expected["macro avg"]["f1-score"])
        for name in names:
            ours = [found[task, f"{name} {figure}"].value for figure in ("precision", "recall", "F1")]
            assert ours == pytest.approx([expected[name][figure] for figure in ("precision", "recall", "f1-score")])
    assert found[TWO_CLASSES, "AUC"].value == pytest.approx(metrics.roc_auc_score(gold[polar], verdicts.scores[polar]))
    assert found[THREE_CLASSES, "coverage"].value == (verdicts.matches > 0).mean()


@pytest.mark.parametrize("right", [0, 7, 20])
def test_the_interval_of_accuracy_is_wilsons(right):
    scores = np.where(np.arange(20) < right, 1, -1)
    found = measure(np.ones(20), Verdicts(scores, scores, scores))[TWO_CLASSES, "accuracy"]
    assert found.interval() == pytest.approx(tuple(stats.binomtest(right, 20).proportion_ci(method="wilson")), abs=1e-6)


@pytest.mark.parametrize("name", ["macro-F1", "AUC", "positive F1"])
def test_intervals_of_measures_and_gains_cover_the_truth(name):
    gold, old = simulated(30_000)
    new, key = simulated(30_000, skill=1.3)[1], (TWO_CLASSES, name)
    truth, before, covered = measure(gold, new)[key].value, measure(gold, old)[key].value, []
    for posts in np.arange(len(gold)).reshape(200, -1):
        ours, theirs = (measure(gold[posts], verdicts.take(posts))[key] for verdicts in (new, old))
        (low, high), (_, least, most) = ours.interval(), ours.gain_over(theirs)
        covered.append((low <= truth <= high, least <= truth - before <= most))
    assert 0.91 <= np.mean(covered, axis=0)[0] < 1
    assert np.mean(covered, axis=0)[1] >= 0.91


@pytest.mark.parametrize(("skill", "most_width"), [(2.0, 0.8), (0.0, 1.05), (-2.0, 0.8)])
def test_corrected_shares_cover_the_truth_however_poor_the_lexicon(skill, most_width):
    gold, verdicts = simulated(3000, skill)
    groups = sparse.csr_array(
        np.array([np.ones(3000), np.arange(3000) < 150, (gold > 0) | (np.arange(3000) < 100)], float)
    )
    covers, widths = net_coverage(gold, groups, verdicts, 300)
    assert covers.min() >= 0.92
    assert widths[0] < most_width * net_coverage(gold, groups, None, 50)[1][0]


@given(st.integers(1, 40), st.floats(0, 1), st.integers(0, 1000))
def test_estimates_are_shares_within_their_intervals(size, labelled, seed):
    gold, verdicts = simulated(size, seed=seed)
    sample = np.where(np.arange(size) <= labelled * size, gold, np.nan)
    (values,), (lows,), (highs,) = estimated_shares(sample, everyone(size), verdicts)
    if np.isfinite(sample).sum() < min(size, 5):
        assert np.isnan(values).all()
        return
    assert values[:3].sum() == pytest.approx(1)
    assert values[3] == pytest.approx(values[0] - values[2])
    assert (np.diff([[0, 0, 0, -1], lows, values, highs, [1, 1, 1, 1]], axis=0) > -1e-9).all()


def test_with_every_label_the_shares_are_exact():
    gold, verdicts = simulated(300)
    for column in estimated_shares(gold, everyone(300), verdicts):
        np.testing.assert_allclose(column, [[*((gold == side).mean() for side in (1, 0, -1)), gold.mean()]])


@pytest.mark.real_data
def test_200_airline_labels_give_an_interval_that_covers_net_sentiment(real_data):
    table = pl.read_csv(real_data / "labelled" / "airline.csv")
    gold = read_labels(table["label"])
    verdicts = verdicts_of(LexiconAdapter(teacher="none").fit(table["text"]).lexicon_, tokenised(table["text"]))
    covers, widths = net_coverage(gold, everyone(len(gold)), verdicts, 1000)
    assert covers[0] >= 0.93
    assert widths[0] < 0.85 * net_coverage(gold, everyone(len(gold)), None, 100)[1][0]
