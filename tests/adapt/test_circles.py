import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse

from kg_sentiment.adapt import circles as circles_module
from kg_sentiment.adapt.circles import Circles
from kg_sentiment.adapt.median import geometric_medians
from kg_sentiment.adapt.rules import apply_rules
from kg_sentiment.lexicon import Settings

THELWALL = Settings(scale=5, neutral_prior=1, integer=True)
on_grid = st.integers(-4, 4).map(lambda step: step / 4)  # so that points coincide and line up
anywhere = st.floats(-1, 1, width=32)
point_sets = st.one_of(
    st.lists(st.tuples(anywhere, anywhere), min_size=1, max_size=12),
    st.lists(st.tuples(on_grid, on_grid), min_size=1, max_size=12),
    st.lists(on_grid.map(lambda along: (along, along / 2)), min_size=1, max_size=12),
)


def median_of(points):
    xs, ys = np.array(points, float).T.copy()
    return geometric_medians(xs, ys, np.array([0, len(xs)]))[0]


@given(point_sets)
def test_no_optimiser_finds_a_better_median(points):
    def distances(centre):
        return np.linalg.norm(np.array(points) - centre, axis=1).sum()

    found = optimize.minimize(distances, np.mean(points, axis=0), method="Nelder-Mead", tol=1e-9).fun
    assert distances(median_of(points)) <= min(found, *map(distances, points)) + 1e-4


@pytest.mark.parametrize(
    ("points", "median"),
    [
        ([(0.3, 0.4)] * 3, (0.3, 0.4)),
        ([(0, 0), (0, 0), (0, 0), (1, 0), (0, 1)], (0, 0)),
        ([(0, 0), (0.1, 0.1), (1, 1)], (0.1, 0.1)),
        ([(0, 0), (1, 0), (0, 1), (1, 1)], (0.5, 0.5)),
        ([(-3, 0), (0, 0), (1, 0), (1, 0), (1, 0)], (1, 0)),  # the mean, where the search starts, is another point
    ],
)
def test_known_medians(points, median):
    assert median_of(points) == pytest.approx(median, abs=1e-6)


@pytest.mark.parametrize("pairs_a_block", [5, 10**6])
def test_circles_follow_their_definition(monkeypatch, pairs_a_block):
    monkeypatch.setattr(circles_module, "_PAIRS_A_BLOCK", pairs_a_block)
    rng = np.random.default_rng(0)
    holds, priors = rng.random((40, 15)) < 0.2, rng.integers(-4, 5, 15).astype(float)
    ties = np.zeros((15, 15))
    ties[0] = ties[:, 0] = 0.5
    shared = (holds.T.astype(int) @ holds) * ~np.eye(15, dtype=bool)
    radii = shared * np.log(15 / (shared > 0).sum(axis=0)) * (abs(priors) > 1)
    radii /= radii.max(axis=1, keepdims=True)
    radii += (radii > 0) * ties * (1 - radii)
    points = radii * np.exp(1j * np.pi * priors / 5)
    expected = [median_of([(point.real, point.imag) for point in row if point]) for row in points]

    circles = Circles(sparse.csr_array(holds.astype(np.float32)))
    found = circles.medians(np.arange(15), priors, THELWALL, sparse.csr_array(ties))
    assert found == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize(
    ("prior", "context", "is_listed", "score", "rule"),
    [
        (3, -4, True, -1, 2),  # the paper's "great"
        (0, -3, False, -3, 4),  # and its "tragedy"
        (-2, -5, True, -3, 1),
        (5, 5, True, 5, 0),
        (-4, 5, True, -3, 3),
        (2, -3, True, 2, 0),
        (0, 1, False, 0, 0),
    ],
)
def test_the_rules(prior, context, is_listed, score, rule):
    scores, rules = apply_rules(np.array([prior]), np.array([context]), np.array([is_listed]), THELWALL)
    assert (scores.item(), rules.item()) == (score, rule)


@given(st.floats(-4, 4), st.floats(-4, 4), st.booleans())
def test_rules_stay_within_the_scale(prior, context, is_listed):
    scores, _ = apply_rules(np.array([prior * is_listed]), np.array([context]), np.array([is_listed]), Settings())
    assert abs(scores.item()) <= 4
