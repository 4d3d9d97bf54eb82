"""Posts in chunks that can be read again and again, on this machine's cores or on a Dask cluster."""

from kg_sentiment.stream.chunks import Chunk, Stream, read_posts, stream_files, stream_texts
from kg_sentiment.stream.cluster import connect
from kg_sentiment.stream.sampling import distinct_sample

__all__ = ["Chunk", "Stream", "connect", "distinct_sample", "read_posts", "stream_files", "stream_texts"]
