"""From matched terms to a post's score: negation, boosters, contrast, emphasis and the decision rule."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from kg_sentiment.lexicon.entries import Kind, Settings
from kg_sentiment.lexicon.matching import KIND_CODES
from kg_sentiment.text import Corpus, Token
from kg_sentiment.text.compiled import ABSENT, kernel, step
from kg_sentiment.text.scanner import ALL_CAPITALS, IN_HASHTAG, NEW_LINE, STRETCHED

if TYPE_CHECKING:
    from scipy import sparse

LABELS = np.array(["neutral", "positive", "negative"], dtype=object)  # indexed by 0, 1 and -1
DECIMALS = 4
NEGATIVE_WEIGHT = 1.5  # of the rule "strongest"

# How a token was read, one bit each.
NEGATED, BOOSTED, EMPHASISED, CONTRASTED, OPENS_CLAUSE = 1, 2, 4, 8, 16

_NAME, _NEGATOR, _BOOSTER = KIND_CODES[Kind.NAME], KIND_CODES[Kind.NEGATOR], KIND_CODES[Kind.BOOSTER]
_CONTRAST, _CONJUNCTION = KIND_CODES[Kind.CONTRAST], KIND_CODES[Kind.CONJUNCTION]
_ROUNDING = 10.0**DECIMALS
_LEAST_BOOST, _MOST_BOOST = 0.2, 2.0  # the range of the factor that a run of boosters can reach


class Rules(NamedTuple):
    """`Settings` and the entries' columns, as the kernel takes them."""

    scores: np.ndarray
    opinions: np.ndarray
    kinds: np.ndarray
    is_strongest: bool
    neutral_prior: float
    threshold: float
    neutral_band: float
    band_tilt: float
    length_damping: float
    negation_window: float
    negated_positive: float
    negated_negative: float
    contrast: float
    emphasis: float

    @classmethod
    def of(cls, settings: Settings, scores: np.ndarray, opinions: np.ndarray, kinds: np.ndarray) -> "Rules":
        numbers = (float(getattr(settings, name)) for name in cls._fields[4:])
        return cls(scores, opinions, kinds, settings.decision_rule == "strongest", *numbers)


@dataclass
class Reading:
    """How a lexicon read a corpus. A post's score is the sum of its tokens' contributions, plus its offset."""

    corpus: Corpus
    # By token:
    entries: np.ndarray  # the entry whose match starts here, or -1
    spans: np.ndarray  # the tokens that the match takes; 1 where there is none, and 0 within another's
    factors: np.ndarray  # what multiplies a score here: boosters, emphasis and contrast, but not negation
    effects: np.ndarray  # the bits above
    weights: np.ndarray  # all that multiplies a score here: the factors, negation and length damping
    contributions: np.ndarray  # the weight times the entry's score
    # By post:
    offsets: np.ndarray  # minus the threshold; under the rule "strongest", the floor of a side with no term
    scores: np.ndarray
    intensities: np.ndarray  # ⅔ of its strongest term, ⅓ of its score, and its terms' opinions
    classes: np.ndarray  # 1, 0 or -1
    matches: np.ndarray  # how many terms with a score it holds

    def design_matrix(self, n_entries: int) -> "sparse.csr_array":
        """Posts by entries, holding the summed weights: `matrix @ lexicon.scores + offsets` is each post's score.

        Under the rule "sum" that holds for other strengths of the scored terms too, so a linear model can fit them.
        """
        return self._matrix(self.weights, n_entries)

    def opinion_matrix(self, n_entries: int, length_damping: float) -> "sparse.csr_array":
        """Posts by entries: `matrix @ lexicon.opinions` is what the terms' opinions add to each post's intensity."""
        factors = length_factor(length_damping, np.maximum(self.matches, 1)) * (self.matches > 0)
        return self._matrix(factors[self.corpus.posts], n_entries)

    def _matrix(self, by_token: np.ndarray, n_entries: int) -> "sparse.csr_array":
        from scipy import sparse

        tokens = np.flatnonzero(self.entries != ABSENT)
        cells = self.corpus.posts[tokens], self.entries[tokens]
        return sparse.csr_array((by_token[tokens], cells), (len(self.corpus), n_entries))


@register_jitable
def length_factor(length_damping: float, matches: Any) -> Any:
    """What multiplies the sum of a post's terms: 1 / √(1 + damping × (matches − 1))."""
    return 1 / np.sqrt(1 + length_damping * (matches - 1))


@step
def _weigh_post(
    rules: Rules, token_kinds: np.ndarray, is_period: np.ndarray, ids: np.ndarray, marks: np.ndarray,
    entries: np.ndarray, spans: np.ndarray, factors: np.ndarray, effects: np.ndarray, weights: np.ndarray,
    values: np.ndarray,
) -> int:  # fmt: skip
    """Fill in each token's factor, effects, weight and value before damping, and return the number of matches."""
    matches = sentence = 0
    negator, reach, boost, weight = ABSENT, 0.0, 0.0, 1.0
    opens_clause, is_in_hashtag = True, False
    for token in range(len(ids)):
        factors[token] = effects[token] = weights[token] = values[token] = 0
        if spans[token] == 0:
            continue
        entry, token_kind = entries[token], token_kinds[ids[token]]
        kind, score = (rules.kinds[entry], rules.scores[entry]) if entry != ABSENT else (ABSENT, 0.0)
        if marks[token] & NEW_LINE:
            opens_clause, sentence, weight = True, token, 1.0
        if opens_clause or (is_in_hashtag and not marks[token] & IN_HASHTAG):
            reach = boost = 0.0
        effects[token] = OPENS_CLAUSE * opens_clause
        is_in_hashtag = token_kind == Token.HASHTAG or marks[token] & IN_HASHTAG > 0
        is_face = token_kind == Token.EMOJI or token_kind == Token.EMOTICON
        opens_clause = kind == _CONTRAST or kind == _CONJUNCTION or (token_kind == Token.STOP and spans[token] == 1)

        if kind == _BOOSTER:
            boost += score
            continue
        if kind == _CONTRAST and rules.contrast:
            for earlier in range(sentence, token):
                factors[earlier] *= (1 - rules.contrast) / weight
                weights[earlier] *= (1 - rules.contrast) / weight
                values[earlier] *= (1 - rules.contrast) / weight
                effects[earlier] |= CONTRASTED
            sentence, weight = token, 1 + rules.contrast
        if is_period[ids[token]]:
            sentence, weight = token, 1.0
        if kind == _CONTRAST or kind == _CONJUNCTION:
            continue
        if is_face:  # "not happy :(" does not negate the face
            reach = boost = 0.0

        is_emphasised = rules.emphasis != 1 and marks[token] & (ALL_CAPITALS | STRETCHED) > 0 and kind != _NAME
        is_negated = reach > 0 and kind != _NEGATOR
        factors[token] = weight * (rules.emphasis if is_emphasised else 1.0)
        effects[token] |= NEGATED * is_negated | BOOSTED * (boost != 0) | EMPHASISED * is_emphasised
        effects[token] |= CONTRASTED * (weight != 1)
        is_opinionated = abs(score) > rules.neutral_prior
        if not rules.is_strongest:
            factors[token] *= min(max(1 + boost, _LEAST_BOOST), _MOST_BOOST)
        elif is_opinionated:
            score = np.sign(score) * max(abs(score) + boost, 0.0)
        else:
            score = 0.0
        matches += score != 0
        negation = 1.0
        if is_negated:
            # The "no" of "no fuss" is no complaint. The farther off a term is, the stronger it must be to say so.
            if score < -rules.neutral_prior * (rules.negation_window - reach + 1):
                values[negator] = weights[negator] = factors[negator] = 0
            negation = rules.negated_positive if score > 0 else rules.negated_negative
        weights[token], values[token] = factors[token] * negation, factors[token] * (score * negation)

        if kind == _NEGATOR:
            negator, reach, boost = token, rules.negation_window, 0.0
        elif entry != ABSENT or token_kind <= Token.HANDLE.value:
            reach, boost = reach - 1, 0.0
    return matches


@step
def _keep_strongest(values: np.ndarray) -> float:
    """Zero all but the strongest value of each side, and return the floor of 1 for the sides that have none."""
    offset = 0.0
    for weight in (1.0, -NEGATIVE_WEIGHT):
        side, strongest, strength = np.sign(weight), ABSENT, 1.0
        for token in range(len(values)):
            if values[token] * side > strength:
                strongest, strength = token, values[token] * side
            if values[token] * side > 0:
                values[token] = 0
        if strongest == ABSENT:
            offset += weight
        else:
            values[strongest] = weight * strength
    return offset


@kernel
def score_tokens(
    rules: Rules, token_kinds: np.ndarray, letters: np.ndarray, letter_bounds: np.ndarray,
    ids: np.ndarray, marks: np.ndarray, bounds: np.ndarray, entries: np.ndarray, spans: np.ndarray,
) -> tuple[np.ndarray, ...]:  # fmt: skip
    is_period = np.empty(len(token_kinds), np.bool_)
    for term in range(len(token_kinds)):
        first = letters[letter_bounds[term]]
        is_period[term] = first == ord(".") or first == ord("!") or first == ord("?")
    n_posts = len(bounds) - 1
    factors, effects = np.empty(len(ids), np.float32), np.empty(len(ids), np.uint8)
    weights, values = np.empty(len(ids)), np.empty(len(ids))
    offsets, scores, intensities = np.empty(n_posts), np.empty(n_posts), np.empty(n_posts)
    classes, matches = np.empty(n_posts, np.int8), np.empty(n_posts, np.int32)
    for post in range(n_posts):
        a, b = bounds[post], bounds[post + 1]
        matches[post] = _weigh_post(
            rules, token_kinds, is_period, ids[a:b], marks[a:b], entries[a:b], spans[a:b],
            factors[a:b], effects[a:b], weights[a:b], values[a:b],
        )  # fmt: skip
        if not matches[post]:
            offsets[post] = scores[post] = intensities[post] = classes[post] = 0
            for token in range(a, b if rules.is_strongest else a):
                weights[token] = 0
            continue
        total = offsets[post] = (_keep_strongest(values[a:b]) if rules.is_strongest else 0.0) - rules.threshold
        damping = length_factor(rules.length_damping, matches[post])
        strongest = negation = opinion = 0.0
        for token in range(a, b):
            if entries[token] != ABSENT:
                if rules.kinds[entries[token]] == _NEGATOR:
                    negation = values[token]
                # "Don't like" is one strong term, not two weak ones.
                strongest = max(strongest, abs(values[token] + negation * (effects[token] & NEGATED)))
                values[token] *= damping
                total += values[token]
                opinion += damping * rules.opinions[entries[token]]
                if rules.is_strongest and rules.scores[entries[token]]:  # boosters add, and only one term a side counts
                    weights[token] = values[token] / rules.scores[entries[token]]
                else:
                    weights[token] *= damping
        score = scores[post] = np.rint(total * _ROUNDING) / _ROUNDING + 0.0
        band = rules.neutral_band * (1 + rules.band_tilt * np.sign(score))
        intensities[post] = (2 * strongest + abs(score)) / 3 + opinion
        is_neutral = intensities[post] <= band or (score == 0 and not rules.is_strongest)
        classes[post] = 0 if is_neutral else 1 if score > 0 else -1
    return factors, effects, weights, values, offsets, scores, intensities, classes, matches


def score_matches(rules: Rules, corpus: Corpus, entries: np.ndarray, spans: np.ndarray) -> Reading:
    terms = corpus.vocabulary
    columns = score_tokens(
        rules, terms.kinds, terms.letters, terms.bounds, corpus.ids, corpus.marks, corpus.bounds, entries, spans
    )
    return Reading(corpus, entries, spans, *columns)
