"""Synthetic posts in which the polarity of every word is known."""

import random

ENGLISH = {
    "positive": "good great lovely happy superb smooth",
    "negative": "bad awful pain broken late rude",
    "neutral": "article report schedule update notice survey",
    "filler": "the a my this was is today flight seat crew coffee train and very not",
}
ITALIAN = {
    "positive": "buono bello felice ottimo l'amore splendido",
    "negative": "brutto triste pessimo dolore dell'odio rotto",
    "neutral": "articolo rapporto orario avviso bollettino elenco",
    "filler": "il la di che oggi treno volo posto caffè città però non",
}
ARABIC = {
    "positive": "جميل سعيد رائع ممتاز أمل فرح",
    "negative": "حزين سيء ألم فاشل ظلم قهر",
    "neutral": "مقال تقرير جدول خبر بيان قائمة",
    "filler": "في من على هذا اليوم قطار رحلة مقعد قهوة مدينة",
}
ENDINGS = {"positive": ":)", "negative": ":(", "neutral": "http://example.org/a"}


def labelled_posts(words=ENGLISH, endings=ENDINGS, size=200, seed=0):
    """`size` posts for each class of `endings`, and their labels."""
    draw = random.Random(seed)
    posts, labels = [], []
    for _ in range(size):
        for label, ending in endings.items():
            tokens = draw.sample(words[label].split(), 2) + draw.sample(words["filler"].split(), 4)
            draw.shuffle(tokens)
            posts.append(f"@user{draw.randrange(5)} {' '.join(tokens)} {ending}".strip())
            labels.append(label)
    return posts, labels


def posts_of(*args, **options):
    return labelled_posts(*args, **options)[0]


def unmarked_posts(words=ENGLISH, **options):
    return labelled_posts(words, dict.fromkeys(ENDINGS, ""), **options)


def assert_signs(lexicon, words=ENGLISH):
    for label in ("positive", "negative"):
        listed = words[label].split()
        assert {word: lexicon.score(word) > 0 for word in listed} == dict.fromkeys(listed, label == "positive")
        assert all(lexicon.score(listed) != 0)
