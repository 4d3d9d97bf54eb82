"""Tables in and out: posts, the user's other small tables, and results."""

from kg_sentiment.tables.columns import append_columns, find_column
from kg_sentiment.tables.posts import open_posts
from kg_sentiment.tables.table import Table, read_table
from kg_sentiment.tables.writer import TableWriter, write_table

__all__ = ["Table", "TableWriter", "append_columns", "find_column", "open_posts", "read_table", "write_table"]
