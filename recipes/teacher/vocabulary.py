"""The teacher's tokenizer, and what is known of each token before training."""

from __future__ import annotations

import gzip
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment.teacher.minilm import for_posts

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FIRST_EMOJI = 0x2600
VADER_LIMIT = 4
SMOOTHING_POSTS = 30
HAPPY = re.compile(r"[:;=]-?[)D]")
SAD = re.compile(r"[:=]'?-?\(")


def read_posts(path: Path) -> list[str]:
    """Read a gzipped file with one post on each line."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.strip() for line in file]


def build_tokenizer(data: Path) -> tuple[Tokenizer, dict[int, str]]:
    """Return the base model's tokenizer with emoji in its unused slots, and each such slot's description."""
    descriptions = SentimentIntensityAnalyzer().emojis
    counts = Counter(char for path in sorted(data.glob("unlabelled/*.gz")) for char in "".join(read_posts(path)))
    settings = json.loads(Tokenizer.from_pretrained(BASE_MODEL).to_str())
    vocabulary = settings["model"]["vocab"]
    emoji = [c for c, _ in counts.most_common() if c in descriptions and ord(c) >= FIRST_EMOJI and c not in vocabulary]
    described = {}
    for slot, char in zip([token for token in vocabulary if token.startswith("[unused")], emoji, strict=False):
        vocabulary[char] = vocabulary.pop(slot)
        described[vocabulary[char]] = descriptions[char]
    # Emoji are set apart like punctuation: an unknown one would otherwise take the word beside it down too.
    split_emoji = {"type": "Split", "pattern": {"Regex": r"\p{So}"}, "behavior": "Isolated", "invert": False}
    settings["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [settings["pre_tokenizer"], split_emoji]}
    settings["added_tokens"] = []  # So that "[SEP]" in a post is only text.
    return for_posts(Tokenizer.from_str(json.dumps(settings))), described


def distant_posts(data: Path) -> tuple[list[str], list[str]]:
    """Return the sad and the happy tweets, by their emoticons, which are taken out."""
    sad, happy = (read_posts(data / f"unlabelled/en-sentiment140-{name}.txt.gz") for name in ("neg", "pos"))
    for post in read_posts(data / "unlabelled/en-emoticons2011.txt.gz"):
        if bool(SAD.search(post)) != bool(HAPPY.search(post)):
            (sad if SAD.search(post) else happy).append(SAD.sub("", HAPPY.sub("", post)))
    return sad, happy


def token_priors(data: Path, tokenizer: Tokenizer, described: dict[int, str]) -> np.ndarray:
    """Return five numbers for each token: its two sides in VADER and in Hu and Liu, and its distant log-odds.

    The last carries what 200,000 tweets with emoticons say of a token, at no cost in passes of the model.
    """
    vader = SentimentIntensityAnalyzer().lexicon
    vocabulary = tokenizer.get_vocab()
    valence = np.zeros(len(vocabulary))
    for token, index in vocabulary.items():
        valence[index] = sum(vader.get(word, 0) for word in described.get(index, token).split()) / VADER_LIMIT
    columns = [valence.clip(0, 1), (-valence).clip(0, 1)]
    for side in ("positive", "negative"):
        words = (data / f"lexicons/hu-liu/{side}-words.txt").read_text("latin-1").splitlines()
        columns.append(np.zeros(len(vocabulary)))
        columns[-1][[vocabulary[word] for word in words if word.isalpha() and word in vocabulary]] = 0.5

    shares = []
    for posts in distant_posts(data):
        tokens = [token for post in tokenizer.encode_batch_fast(posts) for token in set(post.ids)]
        shares.append(np.bincount(tokens, minlength=len(vocabulary)) / len(posts))
    smoothing = SMOOTHING_POSTS / len(posts)
    log_odds = np.log((shares[1] + smoothing) / (shares[0] + smoothing))
    return np.column_stack([*columns, log_odds.clip(-2, 2) / 2]).astype(np.float32)
