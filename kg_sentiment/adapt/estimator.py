"""`LexiconAdapter`: the whole adaptation, with scikit-learn's conventions."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import polars as pl
from sklearn.utils.validation import check_is_fitted

from kg_sentiment.adapt.labels import labels_of
from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.adapt.priors import in_language
from kg_sentiment.entities import corpus_mentions, mention_table
from kg_sentiment.lexicon import Lexicon, LexiconSource
from kg_sentiment.lexicon.estimator import LexiconEstimator
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts
from kg_sentiment.tables.labels import LabelMap
from kg_sentiment.text import Posts, as_texts
from kg_sentiment.themes import add_themes

if TYPE_CHECKING:
    from distributed import Client


class LexiconAdapter(LexiconEstimator):
    """Adapts a sentiment lexicon to unlabelled posts.

    Parameters
    ----------
    lexicon : a `Lexicon`, or anything that `Lexicon.load` takes
    graph : a `Graph`, or anything that `open_graph` takes. Without one, only the posts are used.
    method : "auto", "none", "context", "concepts", "relations" or "so-pmi"
    mode : "update" changes listed terms, "expand" adds terms, and "both" does both
    pinned : terms to leave as they are, or a mapping of terms to the scores to keep
    targets : your own names and topics for the linker: a file, a mapping or a list
    linker : a configured `Linker`, in place of `graph` and `targets`
    teacher : "auto" for the built-in one, "none", or the name or folder of a Hugging Face text classifier
    read_all : whether the teacher reads every post, and not a sample
    language : the posts' language, such as "es"; by default the lexicon's
    use_labels : whether `fit` learns from its `y` too. A missing value there is no label.
    label_map : what unusual labels mean, such as `{0: "negative", 1: "positive"}`
    iterations : of "auto" and "relations"
    max_length : of the paths counted between entities
    stronger_tie : whether "more" or "fewer" paths tie two entities closer
    client : a Dask client, whose workers then read the posts

    Attributes
    ----------
    lexicon_ : the adapted `Lexicon`, which is the whole model
    changes_ : a Polars frame with a row, and a reason, for each changed term
    contexts_ : the contextual sentiment of every term and entity
    mentions_, entities_ : the sentiment towards each mention of an entity or theme, and by entity
    themes_ : the terms of each theme, as a table of targets
    adaptation_ : all of the above, with the links, path counts and circles

    >>> posts = [f"gate {n}: delayed again, awful" for n in range(40)] + [f"upgrade {n}, love it" for n in range(40)]
    >>> adapter = LexiconAdapter().fit(posts)
    >>> adapter.lexicon_["gate"] < 0 < adapter.lexicon_["upgrade"]
    True
    """

    def __init__(
        self,
        lexicon: LexiconSource = "default",
        *,
        graph: Any = None,
        method: str = "auto",
        mode: str = "both",
        pinned: Iterable[str] | Mapping[str, float] = (),
        targets: Any = None,
        linker: Linker | None = None,
        teacher: Any = Options.teacher,
        read_all: bool = False,
        language: str | None = None,
        use_labels: bool = False,
        label_map: LabelMap | None = None,
        iterations: int = Options.iterations,
        max_length: int = Options.max_length,
        stronger_tie: str = Options.stronger_tie,
        client: "Client | None" = None,
    ) -> None:
        self.lexicon = lexicon
        self.graph = graph
        self.method = method
        self.mode = mode
        self.pinned = pinned
        self.targets = targets
        self.linker = linker
        self.teacher = teacher
        self.read_all = read_all
        self.language = language
        self.use_labels = use_labels
        self.label_map = label_map
        self.iterations = iterations
        self.max_length = max_length
        self.stronger_tie = stronger_tie
        self.client = client

    def _fit(self, posts: Posts, y: Any) -> None:
        """Adapt to the posts. Labels in `y` are read only with `use_labels`."""
        options = Options(**{field.name: getattr(self, field.name) for field in fields(Options)})
        prior, linker = in_language(Lexicon.load(self.lexicon), self.language).with_pins(self.pinned), self.linker
        if linker is None and (self.graph is not None or self.targets is not None):
            linker = Linker(self.graph, self.targets)
        texts = as_texts(posts)
        labels = labels_of(posts, len(texts), y, self.label_map) if self.use_labels else None
        stream = stream_texts(texts, self.client).in_language(prior.language).cached()
        links = link_for(stream, linker, options)
        links.require_complete()
        adaptation = adapt(stream, prior, options, links, labels, add_themes(links, stream, linker))
        self.adaptation_, self.lexicon_, self.changes_ = adaptation, adaptation.lexicon, adaptation.changes
        links = adaptation.linked
        mentions = corpus_mentions(stream, links, adaptation.lexicon, adaptation.teacher)
        self.mentions_, self.entities_ = mention_table(mentions, links.entities), adaptation.entity_table(mentions)
        self.themes_ = adaptation.themes and adaptation.themes.targets

    @property
    def contexts_(self) -> pl.DataFrame:
        check_is_fitted(self)
        return self.adaptation_.contexts

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"client": None}  # a connection cannot be pickled
