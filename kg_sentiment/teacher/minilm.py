"""The project's own teachers: MiniLM encoders with a head for posts and one for targets. See docs/teacher.md."""

import logging
import os
from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kg_sentiment.errors import KgSentimentError
from kg_sentiment.teacher.passages import Passage
from kg_sentiment.teacher.teacher import Model

if TYPE_CHECKING:
    from tokenizers import Tokenizer

logger = logging.getLogger(__name__)

MODELS = Path(__file__).with_name("models")
MODEL_FILE, TOKENIZER_FILE = "teacher.onnx", "tokenizer.json"
MULTILINGUAL_ADAPTER = MODELS / "multilingual-adapter.safetensors"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"  # The adapter fits these weights only.
MOST_TOKENS = 256
# The tokenizer makes these changes itself, so its offsets still point into the post as it was written.
_REWRITES = {
    r"(?:https?://|www\.)\S+": " ",
    r"(?<!\w)@\w+": "@",
    "&amp;": "&",
    "&quot;|[“”]": '"',
    "&#0?39;|&apos;|[‘’]": "'",
    "&lt;": "<",
    "&gt;": ">",
    "[\ufe0f\U0001f3fb-\U0001f3ff]": "",  # The variation selector and skin tones.
    r"(\D)(?=\1\1)": "",  # "soooo" becomes "soo".
}
# The training sets hold next to no votes such as "+1", and the model takes them for plain numbers.
_VOTES = {rf"(?<!\S){sign}[1-5](?![\w%]|[.,:/-]\d)": emoji for sign, emoji in ((r"\+", "👍"), ("-", "👎"))}


class MiniLm(Model):
    """A graph from `encoder.build_model`, run by ONNX Runtime. One pass reads a passage and all its targets."""

    @abstractmethod
    def load(self) -> tuple["Tokenizer", bytes]:
        """Return the tokenizer and the serialised model."""

    def prepare(self) -> None:
        _start(self)

    def read_passage(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        tokenizer, session = _start(self)
        encoding = tokenizer.encode(passage.text)
        inputs = {"tokens": np.array([encoding.ids], np.int32), "spans": passage.token_weights(encoding.offsets)}
        post, targets = session.run(None, inputs)
        return post[0], targets


@dataclass(frozen=True)
class EnglishModel(MiniLm):
    """The fine-tuned model that ships with the package, or another that recipes/teacher wrote to `folder`."""

    name: str = "built-in"
    folder: Path = MODELS / "english"

    def load(self) -> tuple["Tokenizer", bytes]:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER_FILE))
        return _rewriting(tokenizer, _VOTES), (self.folder / MODEL_FILE).read_bytes()


@dataclass(frozen=True)
class MultilingualModel(MiniLm):
    """An encoder that gives translations the same vector, so that what it learnt from English serves 50 languages."""

    name: str = "multilingual"

    def load(self) -> tuple["Tokenizer", bytes]:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from kg_sentiment.teacher.encoder import build_model

        encoder = load_file(_multilingual_file("model.safetensors"))
        adapter = {name: values.astype(np.float32) for name, values in load_file(MULTILINGUAL_ADAPTER).items()}
        for layer in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
            encoder[f"{layer}.weight"] += adapter.pop(f"{layer}.up") @ adapter.pop(f"{layer}.down")
        tokenizer = for_posts(Tokenizer.from_file(_multilingual_file(TOKENIZER_FILE)))
        return tokenizer, build_model(encoder, adapter, MOST_TOKENS)


def for_posts(tokenizer: "Tokenizer") -> "Tokenizer":
    """Make a tokenizer drop links and user names and undo HTML escapes, and return it."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return _rewriting(tokenizer, _REWRITES)


def _rewriting(tokenizer: "Tokenizer", rewrites: dict[str, str]) -> "Tokenizer":
    from tokenizers import Regex, normalizers

    steps = [normalizers.Replace(Regex(pattern), text) for pattern, text in rewrites.items()]
    tokenizer.normalizer = normalizers.Sequence([*steps, tokenizer.normalizer])
    return tokenizer


def _multilingual_file(name: str) -> str:
    """Return the path of one of the encoder's files. The hub is asked only if the file is not in its local cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(MULTILINGUAL_ENCODER, name, revision=MULTILINGUAL_REVISION), str):
        return path
    logger.info("Downloading %s of %s, once. No post is sent.", name, MULTILINGUAL_ENCODER)
    try:
        return hf_hub_download(MULTILINGUAL_ENCODER, name, revision=MULTILINGUAL_REVISION)
    except Exception as error:  # Those of its HTTP client come through, and share no base with its own.
        raise KgSentimentError(
            f"Posts that are not in English need {MULTILINGUAL_ENCODER} (480 MB) from the Hugging Face hub, and the "
            f"download failed: {error} Try again with a connection, or give --teacher the folder of a classifier."
        ) from error


@cache
def _start(model: MiniLm) -> tuple["Tokenizer", Any]:
    """Return the model's tokenizer and inference session, which all threads share."""
    # ONNX Runtime reports to its maker unless this is set before it starts. The call covers Windows' own tracing.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each core is given whole posts instead.
    # Higher levels fuse the residual into the normalisation, with a kernel that takes three times as long.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    tokenizer, graph = model.load()
    return tokenizer, onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
