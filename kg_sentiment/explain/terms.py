"""Why a term has its score."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.errors import InputError
from kg_sentiment.explain.base import Explanation, changes_of
from kg_sentiment.lexicon import Entry, Kind, Lexicon
from kg_sentiment.report import charts
from kg_sentiment.report.circles import circles_of, frame_of
from kg_sentiment.report.examples import EXAMPLES_A_TERM, Example, term_examples
from kg_sentiment.report.making import adaptation_of, lexicon_of
from kg_sentiment.report.rendering import Figure, counted, macro, signed
from kg_sentiment.report.terms import circle_names
from kg_sentiment.runs import layout
from kg_sentiment.runs.run import Run
from kg_sentiment.stream import Chunk, stream_texts
from kg_sentiment.text import Language, Posts

_ROLES = {
    Kind.NAME: "It is a name, which hides the words within it.",
    Kind.NEGATOR: "It negates the words that follow it.",
    Kind.BOOSTER: "It changes the strength of the next word, and adds nothing itself.",
    Kind.CONTRAST: "It shifts a sentence's weight to what follows it.",
    Kind.CONJUNCTION: "It ends a clause, and with it a negation.",
}


@dataclass(frozen=True, repr=False)
class TermExplanation(Explanation):
    """
    Attributes:
        term: As the lexicon spells it.
        score: None if the lexicon lacks the term.
        change: Its row of the changes, if adaptation changed it.
        circle: Its SentiCircle, which only a fitted adapter can draw.
    """

    term: str
    score: float | None
    reason: str
    change: dict[str, Any] | None
    examples: list[Example]
    circle: Figure | None

    def to_dict(self) -> dict[str, Any]:
        facts = {name: value for name, value in vars(self).items() if name != "circle"}
        return facts | {"examples": [{"text": "".join(post[:3]), "label": post.label} for post in self.examples]}

    def _heading(self) -> str:
        if self.score is None:
            return f"{self.term}: not in the lexicon"
        if self.change is None:
            return f"{self.term}: {signed(self.score)}"
        old = "no score" if self.change["old_score"] is None else signed(self.change["old_score"])
        return f"{self.term}: from {old} to {signed(self.score)} ({self.change['rule']})"

    def _facts(self) -> list[tuple[str, str]]:
        forms = {
            "support": lambda posts: counted(posts, "post"),
            "context": signed,
            "standard_error": "{:.2f}".format,
            "context_words": str,
        }
        change = self.change or {}
        return [(name.replace("_", " "), form(change[name])) for name, form in forms.items() if change.get(name)]

    def _lines(self) -> list[str]:
        facts = [f"  {name:<15} {value}" for name, value in self._facts()]
        quotes = [f"  {label:<9} {before}[{match}]{after}" for before, match, after, label in self.examples]
        return [self._heading(), self.reason, *(["", *facts] if facts else []), *(["", *quotes] if quotes else [])]

    def _figure(self) -> Figure:
        return Figure(self._heading(), macro("reasons", "term", self, self._facts()))


def explain_term(model: Any, term: str, posts: Posts | None = None) -> TermExplanation:
    """Why adaptation changed a term, or left it.

    `model` is a fitted adapter or an output folder; a lexicon alone knows only the score. Examples come from `posts`,
    or else from the folder's own.
    """
    if not isinstance(term, str) or not (term := term.strip()):
        raise InputError(f"A term to explain is a word or a phrase, not {term!r}.")
    lexicon, adaptation = lexicon_of(model), adaptation_of(model)
    entry = lexicon.entry(term)
    term = entry.term if entry else term
    changes = changes_of(model, [term])
    change = changes.get(term) if changes else None
    if entry and change and change["new_score"] == entry.score:
        reason = change["reason"] or ""
    elif change:
        reason, change = f"It was edited after adaptation, which had set it to {signed(change['new_score'])}.", None
    else:
        reason = _why_unchanged(term, entry, lexicon, changes is not None)
    if entry and entry.opinion:
        kind = "an opinion" if entry.opinion > 0 else "neutral"
        reason += f" Its opinion is {signed(entry.opinion)}, so it makes a post likelier to be {kind}."
    examples = _examples(lexicon, entry, _chunks(model, posts, lexicon.language)) if entry else []
    circle = _circle(adaptation, term) if adaptation else None
    return TermExplanation(term, entry and float(entry.score), reason, change, examples, circle)


def _why_unchanged(term: str, entry: Entry | None, lexicon: Lexicon, has_record: bool) -> str:
    role = f"{_ROLES[entry.kind]} " if entry and entry.kind in _ROLES else ""
    if entry and entry.pinned:
        return f"{role}It is pinned, so adaptation leaves it alone."
    if term.lower() in lexicon.language.group_words:
        return "It is a word for a group of people, which adaptation never scores."
    if entry is None and term.startswith("#"):
        return "The lexicon has no entry for this hashtag, so it is read as its words."
    if not has_record:
        return f"{role}This lexicon has no record of changes. For one, give the output folder of adapt."
    if role:
        return f"{role}Adaptation did not change what it adds to a score."
    return f"Adaptation did not {'change' if entry else 'add'} it: the posts gave no cause, the mode forbade it, " + (
        "or it may be a name or a word for a group."
    )


def _circle(adaptation: Adaptation, term: str) -> Figure | None:
    (name,) = circle_names(adaptation, [term])
    circles = circles_of(adaptation, [name, name.lower()])
    marks = circles.get(name) or circles.get(name.lower())
    return charts.circle(term, marks, frame_of(adaptation)) if marks else None


def _chunks(model: Any, posts: Posts | None, language: Language) -> Iterator[Chunk]:
    if posts is not None:
        yield from stream_texts(posts).in_language(language).chunks()
    elif (run := Run.beside(model)) and run.has(layout.SCORES):
        yield from run.posts().in_language(language).chunks()


def _examples(lexicon: Lexicon, entry: Entry, chunks: Iterator[Chunk]) -> list[Example]:
    """From the first chunks that hold enough."""
    position = lexicon.entries.index(entry)
    readings = (lexicon.read(lexicon.tokenize(chunk.texts)) for chunk in chunks)
    found = chain.from_iterable(term_examples(reading, [position])[position] for reading in readings)
    return list(islice(found, EXAMPLES_A_TERM))
