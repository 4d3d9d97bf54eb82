"""Synthetic exports, shaped as each platform documents them."""

import csv
import io
import json
import pickle
import zipfile
from datetime import date

import polars as pl
import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.runs.dates import days_and_hours, find_date_column, read_days
from kg_sentiment.stream import stream_files
from kg_sentiment.tables import json_records, open_posts, source, write_table

WHEN, SECONDS, DAY = "2025-03-14T09:30:00.000Z", 1741944600, date(2025, 3, 14)
KIND, LATE = "Kind crew", "Not good: late & cold"
LATE_HTML = '<p>Not <a href="https://example.org" rel="nofollow">good</a>: late &amp; cold</p>'


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(*rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def tweet(number, text, **more):
    return {"id": str(number), "author_id": "7", "created_at": WHEN, "text": text, **more}


def old_tweet(text, **more):
    when = "Fri Mar 14 09:30:00 +0000 2025"
    return {"id_str": "1", "created_at": when, "text": text, "user": {"screen_name": "ann"}, **more}


def reddit(kind, **fields):
    return {"kind": kind, "data": {"author": "ann", "subreddit": "trams", "created_utc": SECONDS + 0.0, **fields}}


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": children}}


def skeet(text, **more):
    record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": WHEN}
    return {"uri": "at://did:plc:a/app.bsky.feed.post/1", "author": {"handle": "ann"}, "record": record, **more}


def toot(content, **more):
    return {"id": "1", "created_at": WHEN, "account": {"acct": "ann"}, "spoiler_text": "", "content": content, **more}


def activity(kind, target):
    return {"type": kind, "actor": "ann", "published": WHEN, "object": target}


def comment(**text):
    return {"kind": "youtube#comment", "snippet": {"authorDisplayName": "ann", "publishedAt": WHEN, **text}}


def message(text, **more):
    return {"id": 1, "type": "message", "date": WHEN[:19], "from": "ann", "from_id": "user1", "text": text, **more}


ANN, RETWEET = {"id": "7", "username": "ann"}, {"type": "retweeted", "id": "9"}
SERVICE = {"id": 0, "type": "service", "date": WHEN[:19], "actor_id": "user1", "action": "pin_message", "text": ""}
PARTS = ["Not ", {"type": "bold", "text": "good"}, ": late & cold"]
SURVEY = [
    ["StartDate", "RecordedDate", "ResponseId", "Q1", "Q2", "Q3", "Q4"],
    ["Start Date", "Recorded Date", "Response ID", "Was it good?", "What was best?", "Comments", "Your name"],
    [
        json.dumps({"ImportId": name})
        for name in "startDate recordedDate _recordId QID1 QID2_TEXT QID3_TEXT QID4_TEXT".split()
    ],
    *[[WHEN, WHEN, "ann", "Neither agree nor disagree", "A very kind crew indeed", "", "Joy Best"]],
    *[[WHEN, WHEN, "ann", "Neither agree nor disagree", "Nothing at all, sadly", LATE, "Al Grim"]],
]
ANSWERS = ["A very kind crew indeed", f"Nothing at all, sadly\n\n{LATE}"]
EXPORTS = {
    "X, pages": (
        lines(
            {
                "data": [tweet(1, "RT @bob: Not…", referenced_tweets=[RETWEET])],
                "includes": {"users": [ANN], "tweets": [tweet(9, "Not good…", note_tweet={"text": LATE})]},
            },
            {
                "data": [tweet(2, KIND, referenced_tweets=[{"type": "quoted", "id": "9"}])],
                "includes": {"users": [ANN], "tweets": [tweet(9, LATE)]},
            },
            {"meta": {"result_count": 0}},
        ),
        [f"RT @bob: {LATE}", KIND],
    ),
    "X, flattened": (
        lines(
            tweet(1, "RT @bob: Not…", author=ANN, referenced_tweets=[RETWEET | {"text": LATE}]),
            tweet(2, "Kind…", author=ANN, note_tweet={"text": KIND}),
        ),
        [f"RT @bob: {LATE}", KIND],
    ),
    "X, v1.1": (
        lines(
            old_tweet("RT @bob: Not…", retweeted_status=old_tweet("Not…", extended_tweet={"full_text": LATE})),
            {"limit": {"track": 5}},
            old_tweet(KIND, quoted_status=old_tweet(LATE)),
        ),
        [f"RT @bob: {LATE}", KIND],
    ),
    "Reddit, a thread": (
        [
            listing(reddit("t3", title=KIND, selftext="[removed]")),
            listing(
                reddit("t1", body="[deleted]", replies=listing(reddit("t1", body=LATE, replies=""))),
                {"kind": "more", "data": {"count": 3, "children": ["a"]}},
            ),
        ],
        [KIND, None, LATE],
    ),
    "Reddit, a table": (
        table(["Title", "selftext", "author", "created_utc"], [KIND, LATE, "ann", SECONDS], [KIND, "", "ann", SECONDS]),
        [f"{KIND}\n\n{LATE}", KIND],
    ),
    "Bluesky, a feed": (
        {"feed": [{"post": skeet(KIND), "reply": {"parent": skeet(LATE)}}, {"post": skeet("")}], "cursor": "a"},
        [KIND, None],
    ),
    "Bluesky, a search": ({"posts": [skeet(KIND, embed={"record": skeet(LATE)}), skeet(LATE)]}, [KIND, LATE]),
    "Bluesky, a thread": (
        {"thread": {"post": skeet(KIND), "replies": [{"post": skeet(LATE), "replies": []}, {"notFound": True}]}},
        [KIND, LATE],
    ),
    "Mastodon, statuses": (
        [toot("", reblog=toot(LATE_HTML)), toot("<p>Kind<br />crew</p>", spoiler_text="<3 travel"), toot("")],
        [LATE, "<3 travel\n\nKind\ncrew", None],
    ),
    "Mastodon, an outbox": (
        {
            "type": "OrderedCollection",
            "orderedItems": [
                activity("Announce", "https://example.org/1"),
                activity("Create", {"type": "Note", "summary": KIND, "content": LATE_HTML}),
            ],
        },
        [None, f"{KIND}\n\n{LATE}"],
    ),
    "YouTube, threads": (
        {
            "items": [
                {
                    "snippet": {"topLevelComment": comment(textOriginal=KIND, textDisplay="<b>other</b>")},
                    "replies": {"comments": [comment(textDisplay=LATE_HTML)]},
                }
            ]
        },
        [KIND, LATE],
    ),
    "YouTube, Takeout": (
        table(
            ["Comment ID", "Channel ID", "Comment Create Timestamp", "Comment Text"],
            ["a", "ann", WHEN, '{"text":"Kind "},{"text":"crew"}'],
            ["b", "ann", WHEN, json.dumps({"takeoutSegments": [{"text": LATE}]})],
        ),
        [KIND, LATE],
    ),
    "Telegram, a chat": (
        {"name": "Trip", "messages": [SERVICE, message(PARTS), message("", photo="a.jpg")]},
        [LATE, None],
    ),
    "Telegram, an account": (
        {
            "about": "Here is the data that you asked for.",
            "contacts": {"list": [{"first_name": "Bob", "date": WHEN}] * 50},
            "chats": {"list": [{"name": "A", "messages": []}, {"name": "B", "messages": [SERVICE, message(KIND)]}]},
            "left_chats": {"list": [{"name": "C", "messages": [message(PARTS)]}]},
        },
        [KIND, LATE],
    ),
    "Qualtrics, three rows": (table(*SURVEY), ANSWERS),
    "Qualtrics, TSV": (table(*SURVEY, delimiter="\t").encode("utf-16"), ANSWERS),
    "Qualtrics, two rows": (table(*SURVEY[:2], *SURVEY[3:]), ANSWERS),
    "Qualtrics, legacy": (
        table(["V1", "V8", "Q1"], ["ResponseID", "StartDate", "What was best?"], ["ann", WHEN, LATE]),
        [LATE],
    ),
}


def days_of(frame):
    return set(read_days(days_and_hours(frame[find_date_column(frame.drop("text", strict=False))])["day"], None))


@pytest.mark.parametrize("form", EXPORTS)
def test_each_post_has_its_text_date_and_author(saved, tmp_path, form):
    content, texts = EXPORTS[form]
    posts = open_posts(saved(content if isinstance(content, str | bytes) else json.dumps(content, indent=1), "export"))
    frame = pickle.loads(pickle.dumps(posts)).read()
    assert frame[posts.text_column].to_list() == texts
    assert (days_of(frame), set(frame["author"]), frame.columns) == ({DAY}, {"ann"}, posts.columns)
    assert f"export of {form.split(',')[0]}" in posts.description
    for name in ("scores.csv", "scores.jsonl"):
        write_table(frame.with_columns(sentiment_score=0), tmp_path / name)
        assert open_posts(tmp_path / name, posts.text_column).read()[posts.text_column].to_list() == texts


def test_what_is_left_out_is_counted_and_each_chat_is_named(saved):
    posts = open_posts(saved(json.dumps(EXPORTS["Telegram, a chat"][0]), "result.json"))
    assert posts.description.endswith("no posts left out: 1.")
    assert posts.read()["chat"].to_list() == ["Trip", "Trip"]


def test_a_dump_with_a_long_window_is_read_in_parts_and_refused_if_cut(saved, monkeypatch):
    monkeypatch.setattr(json_records, "_BLOCK_CHARACTERS", 500)
    records = [reddit("t1", body=f"ride {n}", edited=n > 40 and SECONDS)["data"] for n in range(50)]
    compressor = source.zstd.ZstdCompressor()
    packed = bytearray(compressor.compress(lines(*records).encode()) + compressor.flush())
    packed[5] = (31 - 10) << 3  # the frame's window descriptor
    assert open_posts(saved(bytes(packed), "RC.zst")).read()["text"].to_list() == [r["body"] for r in records]
    with pytest.raises(InputError, match="cut-off"):
        open_posts(saved(bytes(packed[:-9]), "RC.zst"))


def test_pages_in_several_files_may_differ_in_their_fields(saved):
    pages = [saved(lines(tweet(1, KIND)), "1.json"), saved(lines(tweet(2, LATE, lang="en")), "2.json")]
    frame = pl.concat(chunk.table for chunk in stream_files(pages).chunks())
    assert frame["text", "lang"].rows() == [(KIND, None), (LATE, "en")]


CLOCKS = {
    "14/03/2025, 21:05 - ": 21,
    "3/14/25, 9:05\u202fPM - ": 21,
    "3/14/25, 12:05 AM - ": 0,
    "14/3/25 9:05\xa0p.\xa0m. - ": 21,
    "14.03.25, 9:05 nachm. - ": 21,
    "14-03-2025\xa021:05\xa0-\xa0": 21,
    "2025-03-14, 21 h 05 - ": 21,
    "2025/3/14 下午9:05 - ": 21,
    "2025. 3. 14. 오후 9:05 - ": 21,
    "١٤\u200f/٣\u200f/٢٠٢٥، ٩:٠٥ م - ": 21,
    "[14/03/2025, 21:05:00] ": 21,
    "[3/14/25, 9:05:00\u202fAM] ": 9,
    "[14.3.2025 klo 21.05.00] ": 21,
}


@pytest.mark.parametrize("stamp", CLOCKS)
def test_whatsapp_in_any_locale(saved, stamp):
    chat = (
        f'{stamp}Joy changed the subject to "Trip: fun"\r\n{stamp}Joy: {KIND}\r\n\r\n{LATE}\r\n{stamp}+1 555 0100: ok'
    )
    frame = open_posts(saved(chat, "chat.txt")).read()
    assert frame["author", "text"].rows() == [("Joy", f"{KIND}\n\n{LATE}"), ("+1 555 0100", "ok")]
    assert (days_of(frame), set(days_and_hours(frame["date"])["hour"])) == ({DAY}, {CLOCKS[stamp]})


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("{}Joy: <Media omitted>", [None]),
        ("{}Joy: <Médias omis>\nKind crew", [KIND]),
        ("{}Joy: Se eliminó este mensaje.", [None]),
        ("{}Joy: IMG-20250314-WA0001.jpg (file attached)\nKind crew", [KIND]),
        ("{}Joy: Kind crew <This message was edited>", [KIND]),
        ("{}Joy: I <3 it, a < b and c > d", ["I <3 it, a < b and c > d"]),
        ("{}Joy: see example.org (very good)", ["see example.org (very good)"]),
        ("{}Joy: Kind crew\nnull", [f"{KIND}\nnull"]),
        ("{}Trip: \u200eMessages and calls are end-to-end encrypted.", []),
        ("{}Joy: \u200eThis message was deleted.", [None]),
        ("{}Joy: \u200eimage omitted", [None]),
        ("\u200e{}Joy: \u200eBild weggelassen", [None]),
        ("\u200e{}~\u202fJoy: Kind crew \u200e<attached: 00000012-PHOTO.jpg>", [KIND]),
        ("\u200e{}Joy: Menu.pdf • \u200e2 pages \u200edocument omitted", [None]),
    ],
)
def test_whatsapp_scores_only_what_was_typed(saved, line, texts):
    chat = (line + "\n{}Joy: ok\n").replace("{}", "[14/03/2025, 21:05:00] ")
    assert open_posts(saved(chat, "chat.txt")).read()["author", "text"].rows() == [("Joy", t) for t in [*texts, "ok"]]


@pytest.mark.parametrize(("days", "first"), [(("03/02", "04/02"), "2025-02-03"), (("03/02", "03/04"), "2025-03-02")])
def test_the_run_of_a_chat_shows_whether_the_day_comes_first(tmp_path, days, first):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w") as archive:
        archive.writestr("photo.jpg", b"\xff\xd8\xff")
        archive.writestr("_chat.txt", "".join(f"{day}/2025, 09:15 - Joy: ok\n" for day in days))
    assert open_posts(tmp_path / "chat.zip").read()["date"][0] == f"{first} 09:15:00"


NESTED = [{"id": n, "item": {"head": KIND, "body": f"{LATE} once more"}} for n in range(2)]


@pytest.mark.parametrize("name", ["posts.jsonl", "posts.csv", "posts.parquet"])
def test_nested_fields_are_found_named_and_joined(tmp_path, name):
    write_table(pl.DataFrame(NESTED), path := tmp_path / name)
    assert open_posts(path).read()["text"][0] == f"{LATE} once more"
    assert open_posts(path, "item.head").read()["text"][0] == KIND
    assert open_posts(path, ["item.head", "ID"]).read()["text"][1] == f"{KIND}\n\n1"
    with pytest.raises(InputError, match=r"holds lists or records.*'item.head'"):
        open_posts(path, "item")


def test_a_path_may_start_above_the_records(saved):
    path = saved(json.dumps(EXPORTS["Bluesky, a feed"][0]), "feed.json")
    assert open_posts(path, "post.record.text").read()["text"][0] == KIND


def test_a_path_that_leads_nowhere_is_refused(saved):
    with pytest.raises(InputError, match=r"no column 'quote.text'"):
        open_posts(saved(lines({"text": KIND, "quote": {"id": 1}}), "posts.jsonl"), "quote.text")


def test_a_column_of_html_is_read_as_text_and_kept(saved):
    frame = open_posts(saved(table(["id", "text"], [1, LATE_HTML], [2, "a<b, so no"]))).read()
    assert frame["input_text", "text"].rows() == [(LATE_HTML, LATE), ("a<b, so no", "a<b, so no")]


@pytest.mark.parametrize("content", [lines({"text": ["a", "b"]}, {"text": ["c"]}), table(["text"], ['{"a": 1}'])])
def test_raw_json_is_never_a_post(saved, content):
    with pytest.raises(InputError, match="--text-column"):
        open_posts(saved(content, "posts"))
