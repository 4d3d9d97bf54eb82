"""Posts in chunks that can be read again and again, on this machine's cores or on a Dask cluster."""

from kg_sentiment.stream.chunks import Chunk, Stream, read_posts, stream_files, stream_texts
from kg_sentiment.stream.cluster import connect

__all__ = ["Chunk", "Stream", "connect", "read_posts", "stream_files", "stream_texts"]
