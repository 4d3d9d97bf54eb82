"""Link a corpus as a method needs it."""

from kg_sentiment.adapt.options import Options
from kg_sentiment.linking import LinkedCorpus, Linker
from kg_sentiment.stream import Stream

# Under `auto`, paths only smooth the entities' figures, and the pairs that share few posts hardly move those.
AUTO_PAIRS = 300


def link_for(stream: Stream, linker: Linker | None, *options: Options) -> LinkedCorpus:
    """The links, with the paths that the methods use. Without a linker, the entities are the frequent names."""
    counting = [one for one in options if one.counts_paths]
    max_length = max((one.max_length for one in counting), default=None)
    max_pairs = AUTO_PAIRS if all(one.method == "auto" for one in counting) else None
    return (linker or Linker(None)).link_corpus(stream, max_length, max_pairs=max_pairs)
