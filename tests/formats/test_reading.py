import csv
import gzip
import io
import random
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Settings
from kg_sentiment.lexicon.builtin import listed_entries

SCORES = {"laggy": -2.5, "fed up": -2.0, "#win": 1.25, "café": 0.5}
TSV = "laggy\t-2.5\nfed up\t-2\n#win\t1.25\ncafé\t0.5\n"
CSV = TSV.replace("\t", ",")
OURS = Lexicon(
    [
        Entry("laggy", -2.5, details={"note": "=cmd", "was": "-1.5"}),
        Entry("fed up", -2.0, Kind.PHRASE, pinned=True),
        Entry("+2", 1.25),
        Entry("=)", 1.0),
        Entry("#fail", -1.0),
        Entry('"', 0.5),
        Entry("not", 0.0, Kind.NEGATOR),
        Entry("Best Buy", 0.0, Kind.NAME, details={"iri": "http://example.org/Best_Buy"}),
    ],
    Settings(threshold=0.25, integer=True),
)


def load(folder, content, name="words.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Lexicon.load(folder / name)


def scores_of(lexicon):
    return {entry.term: entry.score for entry in lexicon if entry.kind in (Kind.WORD, Kind.PHRASE, Kind.STEM)}


TABLES = {
    "tabs": TSV,
    "commas": CSV,
    "spaces": TSV.replace("\t", " "),
    "header": "Word,Polarity\n" + CSV,
    "other header": "Wort,Wert\n" + CSV,
    "title": "My words 2024\n\nterm\tscore\n" + TSV,
    "comments": "# from Ann, 3\n#----\n" + TSV + "# end\n",
    "decimal commas": TSV.replace("\t", ";").replace(".", ","),
    "quoted decimal commas": 'laggy,"-2,5"\nfed up,-2\n#win,"1,25"\ncafé,"0,5"\n',
    "typographic minus": TSV.replace("-", "−"),
    "score first": "-2.5\tlaggy\n-2\tfed up\n1.25\t#win\n0.5\tcafé\n",
    "row numbers": ",Wort,Wert\n" + "".join(f"{n},{line}\n" for n, line in enumerate(CSV.splitlines())),
    "total": "term,score\n" + CSV + "Total,-2.75\n",
    "windows": TSV.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": TSV.encode("utf-16"),
    "gzip": gzip.compress(TSV.encode()),
    "json object": '{"laggy": -2.5, "fed up": -2, "#win": 1.25, "caf\\u00e9": "0.5"}',
    "json records": str([{"word": term, "score": score} for term, score in SCORES.items()]).replace("'", '"'),
    "json pairs": str([list(pair) for pair in SCORES.items()]).replace("'", '"'),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_plain_table_reads_the_same_however_it_was_saved(tmp_path, form):
    lexicon = load(tmp_path, TABLES[form])
    assert scores_of(lexicon) == SCORES
    assert (lexicon.settings.scale, lexicon.score("not laggy") > 0) == (2.5, True)


@pytest.mark.parametrize(
    ("content", "scores"),
    [
        ("word\t2\nscore\t1\n", {"word": 2, "score": 1}),
        ("good,positive\nbad,Negative\n", {"good": 1, "bad": -1}),
        ("word,pos,neg\ngood,0.75,0.25\n", {"good": 0.5}),
        ("word,pos,score\ngood,adj,2\n", {"good": 2}),
        ("good\t0.74,0.11,0.15\nbad\t0.12,0.8,0.08\n", {"good": 0.63, "bad": -0.68}),
        ("good,0.74,0.11,0.15\nbad,0.12,0.8,0.08\n", {"good": 0.63, "bad": -0.68}),
        ("like::v\t0.7,0.1,0.2\nlike::n\t0.3,0.1,0.6\n", {"like": 0.4}),
        ("143\t3\n86\t-1\n", {"143": 3, "86": -1}),
        ("laggy\t-2\n", {"laggy": -2}),
        (";)\t2\n#-)\t1\n:,(\t-2\n", {";)": 2, "#-)": 1, ":,(": -2}),
    ],
)
def test_other_tables(tmp_path, content, scores):
    assert scores_of(load(tmp_path, content)) == scores


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("good\t2\nlaggy -2\nbad\t-2\n", 2),
        ("laggy -2\ngood\t2\nbad\t-2\n", 1),
        ("Laggy -2\ngood\t2\nbad\t-2\n", 1),
        ("laggy\ngood\t2\nbad\t-2\n", 1),
        ("laggy\tNaN\ngood\t2\n", 1),
        ("term,score\n\ngood,2\nbad,\n", 4),
        ("term,score\ngood,2\n,3\n", 3),
        ("term,score\ngood,2\nbad,-1,5\n", 3),
        ("good,2\nbad,-1,5\n", 2),
        ("term,score\n#NAME?,2\n", 2),
        ("term,score,kind\ngood,2,adjective\n", 2),
        ("term,score,pinned\ngood,2,maybe\n", 2),
        ("abandon\tfear\t1\nabandon\tjoy\t0\n", 1),
        ("# scale: 4\nterm\tscore\ngood\t45413\n", 3),
        ("# scale: wide\nterm\tscore\ngood\t2\n", 1),
        ("# treshold: 1\nterm\tscore\ngood\t2\n", 1),
        ("type=weaksubj word1=a priorpolarity=negative\ntype=weaksubj word1=b\n", 2),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, content, line):
    with pytest.raises(InputError, match=rf"words.txt, line {line}: expected"):
        load(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no terms"),
        ("term,score\n", "no terms"),
        ('{"good": 2, "bad": null}', "entry 2: expected.*bad"),
        ("Wort,Mittel,Streuung\ngut,2,0.5\n", "'Mittel', 'Streuung'"),
        ("# format version: 99\nwho\tknows\n", "newer kg_sentiment"),
        ("# decision rule: vote\ngood\t2\n", "words.txt: .*'vote'"),
        ("word,sentiment,score\ngood,positive,2\nbad,negative,2\n", "line 3.*minus"),
    ],
)
def test_other_refusals(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, content)


def test_a_user_can_state_kinds_pins_and_settings(tmp_path):
    lexicon = load(tmp_path, "# language: de\nTerm;Score;Kind;Pinned\ngut;2;;Yes\nnicht;;Negator\nspät*;-1\n")
    assert list(lexicon) == [
        Entry("gut", 2, pinned=True),
        Entry("nicht", 0, Kind.NEGATOR),
        Entry("spät*", -1, Kind.STEM),
    ]


@pytest.mark.parametrize("separator", ["\t", ";", ",", "xlsx"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_our_file_survives_a_spreadsheet(tmp_path, separator, is_sorted):
    OURS.save(tmp_path / "lexicon.tsv")
    rows = list(csv.reader(io.StringIO((tmp_path / "lexicon.tsv").read_text("utf-8")), delimiter="\t"))
    assert not any(row[0].startswith(("=", "+")) or "=cmd" in row for row in rows)
    rows = [[*row, *[""] * (7 - len(row))] for row in rows]
    for row in rows:
        row[1], row[3] = row[1].replace(".", ","), row[3].replace("yes", "TRUE")
    if is_sorted:
        random.Random(0).shuffle(rows)
    if separator == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "lexicon.tsv")
    else:
        with (tmp_path / "lexicon.tsv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    loaded = Lexicon.load(tmp_path)
    assert (sorted(loaded), loaded.settings) == (sorted(OURS), OURS.settings)


@given(
    st.dictionaries(
        st.text("ab1#'\"=+-@,;:|*\\ é😍", min_size=1, max_size=5).map(str.strip).filter(bool),
        st.floats(-4, 4),
        min_size=1,
        max_size=8,
    )
)
def test_any_terms_survive_our_format(tmp_path_factory, scores):
    lexicon = Lexicon([Entry(term, score, details={"note": term}) for term, score in scores.items()])
    lexicon.save(tmp_path_factory.getbasetemp() / "any.tsv")
    assert list(Lexicon.load(tmp_path_factory.getbasetemp() / "any.tsv")) == list(lexicon)
    edited = (tmp_path_factory.getbasetemp() / "any.tsv").read_bytes() + b"# checked\n"
    assert load(tmp_path_factory.getbasetemp(), edited) == lexicon


@pytest.mark.parametrize("row", ["laggy -2", "laggy\tnan\tword\t", "laggy\t45413\tword\t", "#NAME?\t1\tword\t"])
def test_a_bad_row_added_to_our_file_is_named(tmp_path, row):
    Lexicon([Entry("good", 1.0)]).save(tmp_path / "lexicon.tsv")
    lines = [*(tmp_path / "lexicon.tsv").read_text().splitlines(), row]
    with pytest.raises(InputError, match=f"line {len(lines)}: expected"):
        load(tmp_path, "\n".join(lines))


def test_the_default_lexicon_survives_our_format(tmp_path):
    Lexicon.load().save(tmp_path / "lexicon.tsv")
    assert Lexicon.load(tmp_path) == Lexicon.load()


@pytest.mark.parametrize(
    ("package", "name", "scale"), [("vaderSentiment", "vader_lexicon.txt", 4), ("afinn", "data/AFINN-en-165.txt", 5)]
)
def test_the_files_of_vader_and_afinn(package, name, scale):
    lexicon = Lexicon.load(path := Path(__import__(package).__path__[0], name))
    assert {entry[:2] for entry in listed_entries(path)} <= {entry[:2] for entry in lexicon}
    assert (lexicon.settings.scale, lexicon.settings.integer) == (scale, scale == 5)


def test_sentistrength_brings_its_rules(tmp_path):
    files = {
        "EmotionLookupTable.txt": "good\t3\ta comment\r\nhate*\t-4\r\nhateful \t-3\r\nokay\t1\r\n",
        "EmoticonLookupTable.txt": ":(\t-1\r\n:Þ\t1\r\n",
        "BoosterWordList.txt": "very\t1\r\n",
        "NegatingWordList.txt": "not\r\n",
        "IdiomLookupTable.txt": "shock horror\t-2\r\n",
        "SlangLookupTable.txt": "gd\tgood\xa0\r\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode("cp1252"))
    lexicon = Lexicon.load(tmp_path)
    expected = {
        "good": 3 - 1.5, "gd": 3 - 1.5, "very good": 4 - 1.5, "not good": 1 - 1.5 * 1.5, "not hated": 1 - 1.5,
        "good, hated": 3 - 1.5 * 4, "hateful": 1 - 1.5 * 3, ":(": 1 - 1.5 * 2, "shock horror": 1 - 1.5 * 2, "okay": 0,
    }  # fmt: skip
    assert {post: lexicon.score(post) for post in expected} == expected
    assert Lexicon.load(tmp_path / "EmotionLookupTable.txt") == lexicon


def test_mpqa(tmp_path):
    clue = "type={}subj len=1 word1={} pos1={} stemmed1={} priorpolarity={}\n"
    rows = [("strong", "deny", "verb", "y", "negative"), ("weak", "war", "noun", "y", "negative"),
            ("weak", "fine", "adj", "n", "positive"), ("weak", "fine", "noun", "n", "neutral")]  # fmt: skip
    assert scores_of(load(tmp_path, "".join(clue.format(*row) for row in rows))) == {
        "deny": -2, "denies": -2, "denied": -2, "denying": -2, "war": -1, "wars": -1, "fine": 0.5,
    }  # fmt: skip


def test_word_lists(tmp_path):
    (tmp_path / "README.txt").write_text("Two lists")
    (tmp_path / "negative-words.txt").write_text(";; Negative, 2004\n\nbad\nenvious\n")
    lexicon = load(tmp_path, "good\nenvious\n", "positive-words.txt")
    assert scores_of(lexicon) == {"bad": -1, "envious": 0, "good": 1}
    assert Lexicon.load(tmp_path) == lexicon


def test_sentiwordnet_weights_senses_by_rank(tmp_path):
    content = "# POS\tID\na\t00000001\t0.75\t0\tcool#1 all_right#1\tgloss\n"
    content += "a\t00000002\t0\t0.75\tcool#2 very#1\tgloss\n\t\t#\t\n"
    lexicon = load(tmp_path, content)
    assert scores_of(lexicon) == {"cool": 0.25, "all right": 0.75}
    assert lexicon.entry("very").kind is Kind.BOOSTER


def test_italian_and_arabic_get_their_negators(tmp_path):
    sentix = load(tmp_path, "bello\ta\t00000001\t0.5\t0\t1.0\t0.5\nBello\tn\t00000002\t0.25\t0.25\t0\t0.35\n")
    assert (sentix.settings.language, sentix["bello"], sentix.score("non è bello") < 0) == ("it", 0.25, True)
    arabic = load(tmp_path, "Term,Polarity\nجميل,positive\nابن الكلب,compound_neg\n")
    assert (arabic.settings.language, arabic["ابن الكلب"], arabic.score("مش جميل") < 0) == ("ar", -1, True)


def test_a_folder_of_several_files_lists_them(tmp_path):
    assert load(tmp_path, TSV, "a.tsv") == Lexicon.load(tmp_path)
    (tmp_path / "b.tsv").write_text("good\t1")
    with pytest.raises(InputError, match=r"'a.tsv', 'b.tsv'"):
        Lexicon.load(tmp_path)


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "least", "good", "bad"),
    [
        ("sentistrength", 2_546, "wonderful", "abhorrent"),
        ("mpqa", 6_800, "wonderful", "abandons"),
        ("hu-liu", 6_780, "zippy", "zombie"),
        ("sentiwordnet", 146_000, "wonderful", "awful"),
        ("sentix", 145_000, "bellissima", "cattivo"),
        ("sentix/sentix.gz", 41_000, "bello", "cattivo"),
        ("nileulex", 5_950, "جميل", "ابن الاحبي"),
    ],
)
def test_published_lexicons_load_whole(real_data, name, least, good, bad):
    lexicon = Lexicon.load(real_data / "lexicons" / name)
    assert len(lexicon) >= least
    assert lexicon.score(good) > 0 > lexicon.score(bad)
