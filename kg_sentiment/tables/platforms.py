"""The exports of platforms: how each one is known, and where a post has its text, date and author."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, islice
from typing import Any

import polars as pl

from kg_sentiment.tables.columns import name_key
from kg_sentiment.tables.fields import Field, Record, html_text, joined_text, json_column, segments_text, value_at
from kg_sentiment.tables.guard import SCORE_COLUMN
from kg_sentiment.tables.layout import IsKnownName

_REPLIES = ("replies", "comments")  # the posts within a post
_CONTEXT = ("includes", "reply", "errors", "stories")  # what is given beside the posts that were asked for
_SAMPLE_ITEMS = 30
_READERS: dict[str, Callable[[Any], str]] = {"": str, "html": html_text, "segments": segments_text}


@dataclass(frozen=True)
class Platform:
    """Fields are dotted paths. `a | b` is the first that is filled, and `a + b` joins paragraphs.

    `signs` lists, between bars, sets of fields by which a post is known; `a=b` is a field whose value starts with b.
    `prepare` may complete, in place, each object on the way down to the posts.
    """

    name: str
    signs: str
    text: str
    date: str
    author: str
    not_posts: str = ""  # signs, too
    prepare: Callable[[Record], None] | None = None

    @cached_property
    def _fields(self) -> dict[str, list[list[Field]]]:
        def parse(part: str) -> list[Field]:
            return [Field(path, _READERS[form]) for path, form in re.findall(r"([\w.]+):?(\w*)", part)]

        stated = {"text": self.text, "date": self.date, "author": self.author}
        return {name: [parse(part) for part in fields.split("+")] for name, fields in stated.items() if fields}

    def posts_in(self, value: Any, left_out: list[int]) -> list[Record]:
        """The posts at any depth, in order. `left_out` gains the count of records beside them that hold none."""
        if isinstance(value, list):
            found = [self.posts_in(item, left_out) for item in value]
            left_out += [found.count([])] if any(found) and not all(found) else []
            return [post for posts in found for post in posts]
        if not isinstance(value, dict) or has_signs(value, self.not_posts):
            return []
        if self.prepare:
            self.prepare(value)
        paths = (path for part in self._fields["text"] for path, _ in part)
        if any(value_at(value, path) is not None for path in paths) or has_signs(value, self.signs):
            replies = {key: posts for key in _REPLIES if (posts := self.posts_in(value.get(key), left_out))}
            return [{key: value[key] for key in value if key not in replies}, *chain(*replies.values())]
        return [post for key in value if key not in _CONTEXT for post in self.posts_in(value[key], left_out)]

    def extend(self, frame: pl.DataFrame, records: list[Record]) -> pl.DataFrame:
        """Add `text`, `date` and `author`. Another field of such a name stays, as `input_NAME`."""
        for name, parts in self._fields.items():
            cells = [joined_text(parts, record) for record in records]
            if next((path for path, _ in chain(*parts) if path.split(".")[0] == name), None) != name:
                frame = frame.rename({name: f"input_{name}"}, strict=False)
            frame = frame.with_columns(json_column(name, list(map(_date, cells)) if name == "date" else cells))
        return frame.cast(dict.fromkeys(self._fields, pl.String))


def has_signs(record: Record, signs: str) -> bool:
    def has(path: str, _: str, start: str) -> bool:
        return (value := value_at(record, path)) is not None and (not start or str(value).startswith(start))

    return any(all(has(*sign.partition("=")) for sign in group.split()) for group in signs.split("|") if group)


def find_platform(value: Any, is_known_name: IsKnownName) -> Platform | None:
    records = (record for record in _first_objects(value, is_known_name) if SCORE_COLUMN not in record)
    return next((platform for record in records for platform in PLATFORMS if has_signs(record, platform.signs)), None)


def _first_objects(value: Any, is_known_name: IsKnownName) -> Iterator[Record]:
    if isinstance(value, dict):
        yield value
        is_post = any(is_known_name(key) and isinstance(inner, str) for key, inner in value.items())
        value = [] if is_post else list(value.values())
    for inner in islice(value, _SAMPLE_ITEMS) if isinstance(value, list) else ():
        yield from _first_objects(inner, is_known_name)


def _date(cell: str | None) -> str | None:
    seconds = re.fullmatch(r"\d{9,10}(\.\d+)?", cell or "")
    return f"{datetime.fromtimestamp(float(seconds[0]), UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else cell


def _objects(record: Any, *paths: str) -> list[Record]:
    values = (value_at(record, path) for path in paths)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, dict)]


def _complete_tweets(record: Record) -> None:
    """A page lists authors and retweeted posts apart, and a retweet's own text is cut short."""
    if "includes" in record:
        users = {str(user.get("id")): user for user in _objects(record, "includes.users")}
        tweets = {str(tweet.get("id")): tweet for tweet in _objects(record, "includes.tweets", "includes.posts")}
        for tweet in _objects(record, "data"):
            tweet.setdefault("author", users.get(str(tweet.get("author_id"))))
            for reference in _objects(tweet, "referenced_tweets", "referenced_posts"):
                reference |= tweets.get(str(reference.get("id")), {})
    references = _objects(record, "referenced_tweets", "referenced_posts")
    retweeted = [tweet for tweet in references if name_key(str(tweet.get("type"))) == "retweeted"]
    for original in [*_objects(record, "retweeted_status"), *retweeted]:
        if whole := joined_text(X._fields["text"], original):
            prefix = re.match(r"RT @\w+: ", str(record.get("full_text") or record.get("text")))
            record["full_text" if "full_text" in record else "text"] = (prefix[0] if prefix else "") + whole


def _name_chat(chat: Record) -> None:
    for message in _objects(chat, "messages"):
        message.setdefault("chat", chat.get("name"))


X = Platform(
    "an export of X",
    signs="text id author_id | text id_str | full_text id_str | full_text created_at | noteTweetId"
    "| edit_history_tweet_ids | edit_history_post_ids | referenced_tweets | note_tweet | extended_tweet",
    text="note_tweet.text | note_post.text | extended_tweet.full_text | full_text | text | core.text",
    date="created_at | createdAt | date",
    author="author.username | user.screen_name | author | author_id",
    prepare=_complete_tweets,
)
PLATFORMS = (
    Platform(
        "an export of YouTube",
        signs="snippet.textOriginal | snippet.textDisplay | author_is_uploader | comment_create_timestamp",
        text="snippet.textOriginal | snippet.textDisplay:html | comment_text:segments | text",
        date="snippet.publishedAt | comment_create_timestamp | timestamp | date",
        author="snippet.authorDisplayName | channel_id | author",
    ),
    Platform(
        "an export of Telegram",
        signs="text date from_id | text date actor_id | text date_unixtime | text date from type=message",
        text="text:segments",
        date="date",
        author="from | from_id",
        not_posts="type=service",
        prepare=_name_chat,
    ),
    Platform(
        "an export of Reddit",
        signs="title selftext | body subreddit | body link_id | body created_utc | body author=[deleted]",
        text="title + selftext | body",
        date="created_utc | created | date",
        author="author",
    ),
    Platform(
        "an export of Bluesky",
        signs="record.text uri | record.text cid | record.text record.createdAt | value.text uri=at:",
        text="record.text | value.text",
        date="record.createdAt | record.created_at | value.createdAt | indexedAt",
        author="author.handle",
    ),
    Platform(
        "an export of Mastodon",
        signs="content account.acct | content spoiler_text | content=<p created_at | content attributedTo"
        "| object.content type=Create | object type=Announce",
        text="reblog.spoiler_text | spoiler_text | object.summary | summary"
        "+ reblog.content:html | content:html | object.content:html",
        date="created_at | published | object.published | date",
        author="account.acct | actor | attributedTo | author",
    ),
    X,
)
