"""Make kg_sentiment/text/english_vectors.npz, which themes are found with: python recipes/english_vectors.py

Each word of english.tsv that is no name gets what all-MiniLM-L6-v2 makes of it alone, reduced by PCA. Its topicality
comes from two logistic regressions on the full vectors, which extend the lists of filler and of opinion words.
"""

import os
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from kg_sentiment.text import ENGLISH
from kg_sentiment.text.english_filler import FILLER_WORDS, OPINION_WORDS

TARGET = Path(__file__).parent.parent / "kg_sentiment" / "text" / "english_vectors.npz"
MODEL, ONNX_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
DIMENSIONS, BATCH = 96, 256
FITTED_WORDS = 14_000  # the commonest; beyond them many are misspellings
NAME_SHARE = 0.6  # a word that is capitalised more often is a name
LEVELS = 31  # six bits a number lose nothing that clustering needs


def encoded(pieces: list[list[int]]) -> np.ndarray:
    """The encoder's mean state for each word, given as its token ids."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"))
    lengths = np.array([len(word) for word in pieces])
    vectors = np.zeros((len(pieces), session.get_outputs()[0].shape[-1]), np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(BATCH, len(rows), BATCH)):
            ids = np.array([pieces[row] for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return normalize(vectors - vectors.mean(axis=0))


def embedded(pieces: list[list[int]]) -> np.ndarray:
    """The mean of each word's rows in the input layer, without the tokens that open and close it."""
    table = safe_open(hf_hub_download(MODEL, "model.safetensors"), "np").get_tensor("embeddings.word_embeddings.weight")
    vectors = np.array([table[word[1:-1]].mean(axis=0) for word in pieces])
    return normalize(vectors - vectors.mean(axis=0))


def likeness(features: np.ndarray, listed: list[str]) -> np.ndarray:
    """The probability that each word belongs on the list; 1 for those that are on it."""
    is_listed = np.isin(ENGLISH.words, listed)
    model = LogisticRegression(class_weight="balanced").fit(features[:FITTED_WORDS], is_listed[:FITTED_WORDS])
    return np.maximum(model.predict_proba(features)[:, 1], is_listed)


def main() -> None:
    words = ENGLISH.words
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(words)]
    meanings = encoded(pieces)
    features = np.hstack([meanings, embedded(pieces)])
    features = normalize(features - features[:FITTED_WORDS].mean(axis=0))
    topicality = 1 - np.maximum(likeness(features, FILLER_WORDS), likeness(features, OPINION_WORDS))
    vectors = PCA(DIMENSIONS, svd_solver="full").fit(meanings[:FITTED_WORDS]).transform(meanings)
    vectors *= LEVELS / abs(vectors).max(axis=1, keepdims=True)
    is_kept = np.array([ENGLISH.capitalised_share(word) <= NAME_SHARE for word in words]) | (topicality == 0)
    np.savez_compressed(
        TARGET,
        words=np.frombuffer(" ".join(np.array(words)[is_kept]).encode(), np.uint8),
        vectors=vectors[is_kept].round().astype(np.int8),
        topicality=(100 * topicality[is_kept]).round().astype(np.uint8),
    )


if __name__ == "__main__":
    main()
