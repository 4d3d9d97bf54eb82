"""Write the trained teacher as int8 ONNX, with its tokenizer."""

import argparse
from pathlib import Path

import torch
from network import EARLY_EXIT_LAYER, Network
from tokenizers import Tokenizer
from vocabulary import VADER_LIMIT

from kg_sentiment.lexicon.emoji import emoji_entries
from kg_sentiment.teacher.encoder import build_model
from kg_sentiment.teacher.minilm import MODEL_FILE, MOST_TOKENS, TOKENIZER_FILE


def lexicon_priors(score: float) -> list[float]:
    """Return the first four of `token_priors` for a word that both lexicons would list with this score."""
    return [max(score, 0) / VADER_LIMIT, max(-score, 0) / VADER_LIMIT, 0.5 * (score > 0), 0.5 * (score < 0)]


def export(checkpoint: Path, folder: Path, exits_early: bool) -> None:
    """Write the model, with the tokens' priors folded into their embeddings."""
    network = Network.load(checkpoint).requires_grad_(False)
    tokenizer = Tokenizer.from_file(str(checkpoint.with_name(TOKENIZER_FILE)))
    # Names such as "pouting face" hide what an emoji means, so the package's own scores take the place of VADER's.
    for entry in emoji_entries():
        if len(entry.term) == 1 and (token := tokenizer.token_to_id(entry.term)) is not None:
            network.priors[token, :4] = torch.tensor(lexicon_priors(entry.score))
    network.encoder.embeddings.word_embeddings.weight.copy_(network.embed(torch.arange(len(network.priors))))
    if exits_early:
        del network.encoder.encoder.layer[EARLY_EXIT_LAYER:]
    parts = network.encoder, network.early_heads if exits_early else network.heads
    encoder, heads = ({name: tensor.numpy() for name, tensor in part.state_dict().items()} for part in parts)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MODEL_FILE).write_bytes(build_model(encoder, heads, MOST_TOKENS))
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--early-exit", action="store_true", help="keep three layers: twice as fast, less accurate")
    arguments = parser.parse_args()
    export(arguments.checkpoint, arguments.folder, arguments.early_exit)
