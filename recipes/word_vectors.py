"""Vectors for single words from pretrained encoders. None of them was trained on sentiment labels."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

BATCH = 256
SPLIT_WORD_WEIGHT = 0.5  # the mean of a word's pieces says less than a vector of its own


def _token_ids(model: str, words: list[str], **options: bool) -> list[list[int]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    return [encoding.ids for encoding in tokenizer.encode_batch(words, **options)]


def _centred_directions(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors - vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encoded(model: str, words: list[str]) -> np.ndarray:
    """What a sentence encoder makes of each word alone."""
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx"))
    ids = _token_ids(model, words)
    lengths = np.array([len(word) for word in ids])
    vectors = np.zeros((len(words), session.get_outputs()[0].shape[-1]), np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(BATCH, len(rows), BATCH)):
            tokens = np.array([ids[row] for row in batch])
            inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return _centred_directions(vectors)


def embedded(model: str, words: list[str]) -> np.ndarray:
    """Each word's row in a model's input layer."""
    weights = safe_open(hf_hub_download(model, "model.safetensors"), "np")
    table = weights.get_tensor(next(name for name in weights.keys() if "word_embeddings" in name))  # noqa: SIM118
    ids = _token_ids(model, [" " + word for word in words], add_special_tokens=False)
    trust = np.array([[1 if len(pieces) == 1 else SPLIT_WORD_WEIGHT] for pieces in ids], np.float32)
    return _centred_directions(np.array([table[pieces].mean(axis=0) for pieces in ids])) * trust


def pretrained_vectors(words: list[str]) -> np.ndarray:
    return np.hstack(
        [
            encoded("Xenova/all-MiniLM-L6-v2", words),
            embedded("FacebookAI/roberta-base", words),
            embedded("sentence-transformers/all-mpnet-base-v2", words),
        ]
    )
