import gzip
import io
import pickle
import sys

import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.tables import open_posts, source

TEXTS = ["Great flight, thanks café", 'They said "no" again', "null"]
BODY = '007,"Great flight, thanks café"\n570306133677760513,"They said ""no"" again"\n3,null\n'
CLEAN = "id,text\n" + BODY


def texts(path, text_column=None):
    posts = open_posts(path, text_column)
    return posts.read()[posts.text_column].to_list()


SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": 'id;text\n007;Great flight, thanks café\n570306133677760513;They said "no" again\n3;null\n',
    "tabs": 'id\ttext\n007\tGreat flight, thanks café\n570306133677760513\tThey said "no" again\n3\tnull\n',
    "bars": 'id|text\n007|Great flight, thanks café\n570306133677760513|They said "no" again\n3|null\n',
    "padded": 'id, text\n007, "Great flight, thanks café"\n570306133677760513,"They said ""no"" again"\n3, null\n',
    "header case": " ID,TEXT \n" + BODY,
    "other header": "Nr,What did you think?\n" + BODY,
    "no header": BODY,
    "title": "Tweets\n\n" + CLEAN,
    "title with separators": "Comments,\n,\n" + CLEAN,
    "title and no header": "Export,\n,\n" + BODY,
    "details": "Exported by,Ann\nPosts,all\n" + CLEAN,
    "comments": "# made by me, today, here\n" + CLEAN,
    "separator line": "sep=,\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "blank rows": CLEAN.replace("\n3", "\n\n   \n,\n3") + ",\n\n",
    "last separator": CLEAN.replace("\n", ",\n"),
}


@pytest.mark.parametrize("name", ["posts.csv", "POSTS.TXT"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(saved, form, name):
    posts = open_posts(saved(SAVED_AS[form], name))
    assert posts.read().rows() == list(zip(["007", "570306133677760513", "3"], TEXTS, strict=True))
    assert posts.text_column == posts.columns[1]


@pytest.mark.parametrize(
    ("text", "encoding"), [("الرحلة كانت رائعة جدا شكرا لكم", "cp1256"), ("Спасибо, очень хороший рейс", "cp1251")]
)
def test_other_windows_encodings(saved, text, encoding):
    assert texts(saved(f"id\ttext\n1\t{text}\n".encode(encoding))) == [text]


def test_a_windows_apostrophe_far_into_the_file(saved):
    content = "id,text\n" + "1,plain words\n" * 30_000 + "2,I don’t like it\n"
    assert texts(saved(content.encode("cp1252")))[-1] == "I don’t like it"


def test_what_follows_a_long_plain_start_is_utf8_or_refused(saved, monkeypatch):
    monkeypatch.setattr(source, "_SAMPLE_BYTES", 1000)
    content = "plain words\n" * 100 + "another café here\n"
    assert texts(saved(content, "posts.txt"))[-1] == "another café here"
    with pytest.raises(InputError, match=r"another caf.*UTF-8"):
        texts(saved(content.encode("cp1252"), "posts.txt"))


@pytest.mark.parametrize("name", ["posts.txt", "posts.csv", "posts"])
def test_a_post_such_as_feedback_is_no_header_further_down(saved, name):
    posts = ["Smooth landing", "Cold coffee", "Feedback", "Rude agent"]
    assert texts(saved("{}\n{}\n\n{}\n{}\n".format(*posts), name)) == posts


@pytest.mark.parametrize("layout", ["{0},{1}\n", "{1},{0}\n", "u{0},{1}\n", "{0};{1};x\n"])
def test_two_stray_quotes_in_csv_merge_no_rows(saved, layout):
    posts = ['"Quick boarding', "Cold coffee", 'A seat of 17"', "Kind crew"]
    assert texts(saved("".join(layout.format(*row) for row in [("id", "text"), *enumerate(posts)]))) == posts


@pytest.mark.parametrize("post", ["Paid\n1,000 dollars", "Late\nwell, again\nso, no", "Late\nnice,thanks"])
def test_a_post_of_several_lines_stays_one(saved, post):
    assert texts(saved(f'id,text\n1,"{post}"\n2,fine\n')) == [post, "fine"]


def test_only_our_own_scores_lose_a_leading_apostrophe(saved):
    assert texts(saved("id,text\n1,'@ann rocks' he said\n")) == ["'@ann rocks' he said"]
    assert texts(saved("text,sentiment_score\n'@ann rocks,2\n")) == ["@ann rocks"]


def test_a_very_wide_table(saved):
    assert texts(saved(",".join([*map("c{}".format, range(1200)), "text"]) + "\n" + "1," * 1200 + "fine\n")) == ["fine"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("fine\n" + "a" * 5000, "a line of over"),
        ('{"text": "a"}\n{"text": "' + "a" * 5000, "a line of over"),
        ('[{"text": "' + "a" * 5000, "read whole"),
        ('id,text\n1,"opens\n' + "2,plain\n" * 500, "line 2: a quote is still open"),
    ],
)
def test_limits_are_checked_while_reading(saved, monkeypatch, content, cause):
    for name in ("source.LONGEST_LINE", "dialect.LONGEST_LINE", "source.LARGEST_WHOLE", "source.BLOCK_CHARACTERS"):
        monkeypatch.setattr(f"kg_sentiment.tables.{name}", 1000)
    monkeypatch.setattr("kg_sentiment.tables.json_records._BLOCK_CHARACTERS", 1000)
    with pytest.raises(InputError, match=cause):
        texts(saved(gzip.compress(content.encode()), "posts.gz"))


@pytest.mark.parametrize(
    "posts",
    [
        ["Well, that was fun", "Late, again", "Thanks, crew"],
        ["good,bad", "nice,ok"],
        ['"Great" service', '"unclosed', 'closed"', '"whole"'],
        ["Awesome", "the crew was kind to us all", "we will be back next year"],
        ["#fail", "# 1 airline", "; ok", "a\tb", "'@quoted"],
        ["[VIDEO] a fine landing", "{hugs}"],
        ["Nice review, text me", "Sure, later"],
        ["the crew was kind", "Review", "more of this"],
        ["just one"],
        ["1,000 thanks", "2,000 delays and counting, again"],
    ],
)
def test_plain_text_is_one_post_a_line(saved, posts):
    assert texts(saved("\n".join(posts), "posts.txt")) == posts


def test_blank_lines_are_no_posts_but_a_missing_text_is_one(saved):
    assert texts(saved("a\r\n\r\n  \r\nb\r\n", "posts.txt")) == ["a", "b"]
    assert texts(saved('id,text\n1,a\n\n2,\n3,""\n4\n5,NA\n')) == ["a", None, None, None, "NA"]
    assert texts(saved('text\na\n\n""\nb\n')) == ["a", None, "b"]


@pytest.mark.parametrize("top", ["text\n", "Review Text\n", "Export\n\ntext\n", "sep=,\ntweet\n", ""])
def test_one_column_with_unquoted_commas(saved, top):
    content = top + 'Late, again\n"Kind, ""so"" kind\ncrew"\nfine\n'
    assert texts(saved(content)) == ["Late, again", 'Kind, "so" kind\ncrew', "fine"]


def test_a_lone_word_above_sentences_is_not_guessed_at(saved):
    path = saved("Antwort\nthe crew was kind to us\nwe will be back next year\n")
    with pytest.raises(InputError, match="--text-column Antwort"):
        open_posts(path)
    assert len(texts(path, "antwort")) == 2
    assert len(texts(path, "1")) == 3


@pytest.mark.parametrize("layout", ["{0}\t{1}\n", "{1}\t{0}\n", "{0}\t{1}\tx\n"])
@pytest.mark.parametrize(
    "posts",
    [
        ['"opens', "plain", 'closes"'],
        ['"Great" he said', 'a 5" screen', '"whole"', '"never closed', "last"],
    ],
)
def test_stray_quotes_in_tsv_merge_no_rows(saved, posts, layout):
    content = "".join(layout.format(*row) for row in [("id", "text"), *enumerate(posts)])
    assert texts(saved(content, "posts.tsv")) == posts


def test_tsv_copied_from_a_spreadsheet_quotes_only_line_breaks(saved):
    assert texts(saved('id\ttext\n1\ta 5" screen\n2\t"two\nlines"\n3\tend\n')) == ['a 5" screen', "two\nlines", "end"]


def test_a_stray_quote_in_csv_merges_no_rows(saved):
    assert texts(saved('id,text\n1,"opens\n2,plain\n3,"quoted, well"\n')) == ['"opens', "plain", "quoted, well"]


def test_a_row_with_too_many_cells_is_named(saved):
    content = 'id,text\n1,"two\nlines"\n' + "2,fine\n" * 50_000 + "3,late, again\n"
    with pytest.raises(InputError, match=r"posts.csv, line 50004: .* 3 cells"):
        open_posts(saved(content)).read()


@pytest.mark.parametrize("rows", ["1,fine\n2,late, again\n3,good\n", "ann,fine\nbob,nice, review\ncy,good\n"])
def test_an_unquoted_comma_near_the_top_neither_cuts_the_post_nor_makes_a_header(saved, rows):
    with pytest.raises(InputError, match="line 3"):
        open_posts(saved("id,text\n" + rows))


def test_a_header_does_not_turn_plain_text_into_csv(saved):
    assert texts(saved('Text\n"opens\ncloses"\n', "posts.txt")) == ['"opens', 'closes"']


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (",text,text,*\n0,a,b,c\n", ["column_1", "text", "text_2", "*"]),
        ('"text","n"\n"1","a",5\n"2","b",6\n', ["column_1", "text", "n"]),
        ("text,label,,\na,b,,\n", ["text", "label"]),
        ("text,label,,\na,b,,c\n", ["text", "label", "column_3", "column_4"]),
    ],
)
def test_odd_headers_lose_no_column(saved, content, columns):
    assert open_posts(saved(content)).read().columns == columns


@pytest.mark.parametrize(
    ("content", "column", "rows"),
    [
        ("tweet_id,Tweet\n1,hi\n", "Tweet", 1),
        ("text,full_text\ncut,whole\n", "full_text", 1),
        ("post,body\n12,it was a very fine flight\n", "body", 1),
        ("id,type,Antwort\n1,story,das war ein guter Flug\n2,comment,das war gar nicht gut\n", None, 2),
        ("positive,I love it so very much\nnegative,I hate it so very much\n", None, 2),
        ("ann\tI love it so very much\nbob\ttext\ncy\tI hate it so very much\n", "column_2", 3),
        ("1,comment,I love it so very much\n2,comment,I hate it so very much\n", "column_3", 2),
        ("4,Mon May 11 03:17:40 UTC 2009,nice one\n0,Mon May 11 03:18:40 UTC 2009,bad one\n", "column_3", 2),
        ("编号,内容\n1,这次航班非常好\n", "内容", 1),
    ],
)
def test_the_text_column_is_found(saved, content, column, rows):
    posts = open_posts(saved(content))
    assert (posts.text_column, posts.read().height) == (column or posts.columns[-1], rows)


def test_an_unclear_text_column_lists_the_columns(saved):
    path = saved("id,Pros,Cons\n1,the crew was very kind,the seats were too small\n")
    with pytest.raises(InputError, match=r"(?s)'Pros', 'Cons'.*--text-column.*1\. id"):
        open_posts(path)
    assert open_posts(path, "CONS").text_column == open_posts(path, "3").text_column == "Cons"
    with pytest.raises(InputError, match=r"no column 'con'.*'Pros'"):
        open_posts(path, "con")


def test_entities_in_posts_do_not_make_semicolons_the_separator(saved):
    assert texts(saved('1,"Late &amp; rude, again"\n2,"Kind &amp; quick, thanks"\n')) == [
        "Late &amp; rude, again",
        "Kind &amp; quick, thanks",
    ]


def test_labels_are_not_taken_for_text(saved):
    with pytest.raises(InputError, match="was not found"):
        open_posts(saved("id,label\n1,positive\n2,negative\n"))


@pytest.mark.parametrize("content", ["", "\n \n", "id,text\n", "text\n", "id,text\n,\n", "\ufeff"])
def test_no_posts_is_an_error(saved, content):
    with pytest.raises(InputError, match="holds no posts"):
        open_posts(saved(content))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7 x", "not in a format"),
        (bytes(100), "not in a format"),
        (gzip.compress(CLEAN.encode())[:-12], "cut-off archive"),
        (b"PK\x03\x04 cut", "cut-off archive"),
        (b"<!DOCTYPE html><html><p>A saved page</p>", "not in a format"),
        (b"PAR1\x15 cut", "cut-off Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",  # a gzip holds the time, and workers compare ids
)
def test_damaged_and_foreign_files_are_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        open_posts(saved(content))


def test_a_folder_or_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        open_posts(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        open_posts(tmp_path / "absent.csv")


def test_standard_input_can_be_read_again_and_leaves_no_copy(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    posts = open_posts("-")
    assert posts.read()["text"].to_list() == pickle.loads(pickle.dumps(posts)).read()["text"].to_list() == TEXTS
    del posts
    assert not list(tmp_path.iterdir())


def test_chunks_keep_the_order(saved, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 300)
    chunks = list(open_posts(saved("id,text\n" + "".join(f'{n},"a\nb"\n' for n in range(250)))).chunks(rows=100))
    assert [chunk.height for chunk in chunks] == [100, 100, 50]
    assert [int(n) for chunk in chunks for n in chunk["id"]] == list(range(250))


@pytest.mark.parametrize(
    "form", ["{}\nshort one\n", 'id,text\n1,"{}"\n2,short one\n', '{{"text": "{}"}}\n{{"text": "short one"}}']
)
def test_a_post_of_a_million_words(saved, form):
    post = "good, very good indeed " * 250_000
    assert texts(saved(form.format(post), "posts")) == [post, "short one"]


def test_a_huge_post_with_line_breaks_may_come_first(saved):
    post = "good, very good indeed\n" * 250_000
    assert texts(saved(f'id,text\n1,"{post}"\n2,short one\n')) == [post, "short one"]


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "rows", "column"),
    [
        ("airline.csv", 199, "text"),
        ("omd-with-preamble.tsv", 200, "content"),
        ("semeval-no-header.tsv", 200, "column_3"),
        ("sentiment140-no-header.csv", 200, "column_6"),
        ("sentipolc2016-test-no-header.csv", 2000, "column_9"),
        ("sentipolc2016-train.csv", 7410, "text"),
        ("ss-twitter-crlf.txt", 200, "Tweet"),
        ("sts-gold-semicolons.csv", 200, "tweet"),
        ("twitter-api-v1.json", 200, "text"),
    ],
)
def test_published_files_load_whole_with_no_option(real_data, name, rows, column):
    posts = open_posts(real_data / "raw" / name)
    assert (posts.text_column, posts.read()[column].count()) == (column, rows)


@pytest.mark.parametrize("length", [1, 20_000])
def test_a_post_that_lists_a_column_name_between_commas_is_no_header(tmp_path, length):
    posts = ["I paid 1,000 for it, review, " + "and it was fine " * length, "well, the second post"]
    (tmp_path / "posts.txt").write_text("\n".join(posts))
    assert open_posts(tmp_path / "posts.txt").read()["text"].to_list() == posts


def test_a_stray_byte_does_not_turn_utf8_into_another_encoding(tmp_path):
    posts = "".join(f"the crew on flight {number} was great 😍 – thanks\n" for number in range(500))
    (tmp_path / "posts.txt").write_bytes(posts.encode() + b"caf\xe9 was shut\n")
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        open_posts(tmp_path / "posts.txt").read()
    (tmp_path / "posts.txt").write_bytes("café\n".encode("cp1252"))
    assert open_posts(tmp_path / "posts.txt").read()["text"].to_list() == ["café"]
