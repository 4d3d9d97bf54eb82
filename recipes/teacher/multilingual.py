"""Fine-tune the multilingual teacher on English rows: python recipes/teacher/multilingual.py DATA WORK.

Only low-rank changes to the upper layers (LoRA, Hu et al. 2022) and the heads are trained. They are small enough to
ship, and the frozen layers keep translations close to each other. It takes ten minutes of one core.
"""

import argparse
import random
from pathlib import Path

import torch
from network import Heads
from rows import address_reviews, read_rows, swap_names
from safetensors.torch import save_file
from synthetic import synthetic_rows
from tokenizers import Tokenizer
from torch import nn
from train import MAX_TOKENS, class_offsets, make_batches, print_held_out, run_steps
from transformers import AutoModel

from kg_sentiment.teacher.minilm import MULTILINGUAL_ADAPTER, MULTILINGUAL_ENCODER, MULTILINGUAL_REVISION, for_posts

ROWS = {
    "semeval2015-2016": 10_000, "reddit-goemotions": 2500, "app-reviews": 900, "nyt-editorials": 700, "github": 300,
    "sentfin": 700, "election2017": 300, "mams": 400, "newsmtsc-rw": 400, "semeval2014-laptops": 300,
    "semeval2014-restaurants": 300,
}  # fmt: skip
SYNTHETIC_ROWS = 2000
TRAINED_LAYERS, RANK, PEAK_RATE = 6, 16, 2e-3
LINEAR_LAYERS = "attention.self.query attention.self.value attention.output.dense intermediate.dense output.dense"


class LowRank(nn.Module):
    """A frozen linear layer whose weight has `up @ down` added to it."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.frozen(states) + states @ self.down.T @ self.up.T


class MultilingualNetwork(nn.Module):
    """The encoder with its low-rank changes, and the two heads."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(MULTILINGUAL_ENCODER, revision=MULTILINGUAL_REVISION)
        self.encoder.requires_grad_(False)
        for layer in self.encoder.encoder.layer[-TRAINED_LAYERS:]:
            for name in LINEAR_LAYERS.split():
                layer.set_submodule(name, LowRank(layer.get_submodule(name)))
        self.heads = Heads(self.encoder.config.hidden_size)

    def forward(self, tokens: torch.Tensor, owners: torch.Tensor, spans: torch.Tensor) -> list[tuple]:
        return [self.heads(self.encoder(tokens).last_hidden_state, owners, spans)]

    def adapter(self) -> dict[str, torch.Tensor]:
        """Return what was trained, by the names that the package reads."""
        named = (*self.encoder.named_parameters(), *self.heads.named_parameters())
        return {name: tensor.detach().half() for name, tensor in named if tensor.requires_grad}


def main(data: Path, work: Path) -> None:
    """Train, and write the adapter into `work`, from where it is copied to the package."""
    torch.manual_seed(0)
    rng, sources, network = random.Random(0), read_rows(data), MultilingualNetwork()
    tokenizer = for_posts(Tokenizer.from_pretrained(MULTILINGUAL_ENCODER, MULTILINGUAL_REVISION))
    tokenizer.enable_truncation(MAX_TOKENS)
    usable = {name: [row for row in sources[name] if not row.is_held_out] for name in ROWS}
    rows = [row for name, count in ROWS.items() for row in rng.sample(usable[name], count)]
    rows = address_reviews(swap_names(rows, rng), rng) + rng.sample(synthetic_rows(rng), SYNTHETIC_ROWS)

    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([{"params": trained, "peak": PEAK_RATE}], betas=(0.9, 0.99), fused=True)
    for _ in run_steps(network, optimizer, make_batches(rows, tokenizer, rng), class_offsets(rows), (1.0, 0.0)):
        save_file(network.adapter(), work / MULTILINGUAL_ADAPTER.name, {"format_version": "1"})
    held_out = [row for name in ROWS for row in sources[name] if row.is_held_out]
    print_held_out(network, make_batches(held_out, tokenizer, rng))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
