"""Vectors for single words from pretrained encoders. None of them was trained on sentiment labels."""

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

MODELS = ("FacebookAI/roberta-base", "sentence-transformers/all-mpnet-base-v2")
SPLIT_WORD_WEIGHT = 0.5  # the mean of a word's pieces says less than a vector of its own


def _token_ids(model: str, words: list[str], **options: bool) -> list[list[int]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    return [encoding.ids for encoding in tokenizer.encode_batch(words, **options)]


def _centred_directions(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors - vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embedded(model: str, words: list[str]) -> np.ndarray:
    """Each word's row in a model's input layer."""
    weights = safe_open(hf_hub_download(model, "model.safetensors"), "np")
    table = weights.get_tensor(next(name for name in weights.keys() if "word_embeddings" in name))  # noqa: SIM118
    ids = _token_ids(model, [" " + word for word in words], add_special_tokens=False)
    trust = np.array([[1 if len(pieces) == 1 else SPLIT_WORD_WEIGHT] for pieces in ids], np.float32)
    return _centred_directions(np.array([table[pieces].mean(axis=0) for pieces in ids])) * trust


def pretrained_vectors(words: list[str]) -> np.ndarray:
    return np.hstack([embedded(model, words) for model in MODELS])
