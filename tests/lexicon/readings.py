"""What users of other tools complain of, with the right readings. They must hold before and after adapting."""

LABELS = [
    ("I don’t like it", "negative"),
    ("Not today. Great film", "positive"),
    ("not good", "negative"),
    ("we are fed up with delays", "negative"),
    ("#WorstAirlineEver", "negative"),
    ("#worstairlineever", "negative"),
    ("🤬", "negative"),
    ("❤️", "positive"),
    ("sooo goooood", "positive"),
    ("“good”", "positive"),
    ("good…", "positive"),
    ("no fee and no fuss", "neutral"),
    ("Not the worst pizza", "neutral"),
]
EQUALS = [
    ("I don’t like it", "I don't like it", "I dont like it"),
    ("😍great", "😍 great", "great😍"),
    ("👍", "👍🏽", "👍️"),
    ("good", "“good”", "good…", "Good"),
    ("<3", "&lt;3"),
    ("we LOVE it", "We LOVE it"),
]
ASCENDING = [
    ("it is awful", "it isn't awful"),
    ("But we aren't glad", "we aren't glad"),
    ("-1", "1", "+1"),
    ("-2", "2", "+2"),
    ("we love it", "we LOVE it"),
    ("the worst pizza", "Not the worst pizza", "the best pizza"),
]


def check_readings(lexicon):
    assert [(text, lexicon.predict(text)) for text, _ in LABELS] == LABELS
    for texts in EQUALS:
        assert len(set(lexicon.score(list(texts)))) == 1, texts
    for texts in ASCENDING:
        scores = lexicon.score(list(texts)).tolist()
        assert scores == sorted(set(scores)), texts
