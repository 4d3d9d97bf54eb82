"""Fit the multilingual teacher's heads on English rows: python recipes/teacher/multilingual.py DATA WORK.

The encoder stays frozen, since only then do translations keep the same vector. It takes five minutes of one core.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from rows import Row, read_rows, swap_names
from safetensors.torch import save_file
from sklearn.metrics import f1_score
from synthetic import synthetic_rows
from torch import nn

from kg_sentiment.teacher.minilm import MULTILINGUAL_HEADS, MultilingualModel
from kg_sentiment.teacher.passages import PASSAGE_CHARACTERS, Passage
from kg_sentiment.text import map_in_threads

ROWS = {
    "semeval2015-2016": 9000, "reddit-goemotions": 3500, "app-reviews": 1500, "nyt-editorials": 1200, "github": 500,
    "digg": 500, "myspace": 400, "sentfin": 1200, "election2017": 700, "mams": 900, "newsmtsc-rw": 700,
    "semeval2014-laptops": 600, "semeval2014-restaurants": 600,
}  # fmt: skip
SYNTHETIC_ROWS = 3000
HIDDEN_SIZE, EPOCHS, BATCH_ROWS, RATE, WEIGHT_DECAY = 128, 20, 128, 2e-3, 0.1
# A translation's vector lies near the English one, not on it. Noise of that kind keeps the heads from fine detail.
NOISE = 0.6
SMALLEST_SHARE = 0.1
HELD_OUT_SHARE = 0.05


def encode(data: Path) -> dict[str, np.ndarray]:
    """Return what each head reads, with the labels and their sources."""
    rng, sources, model = random.Random(0), read_rows(data), MultilingualModel(heads=None)
    rows = [row for name, count in ROWS.items() for row in rng.sample(sources[name], count)]
    rows = swap_names(rows, rng) + rng.sample(synthetic_rows(rng), SYNTHETIC_ROWS)
    rows = [row for row in rows if len(row.text) <= PASSAGE_CHARACTERS]

    def read(row: Row) -> tuple[np.ndarray, np.ndarray]:
        return model.read_passage(Passage(row.text, tuple((target.start, target.end) for target in row.targets)))

    model.prepare()
    examples: dict[str, list] = {"post": [], "target": []}
    for row, (post, spans) in zip(rows, map_in_threads(read, rows), strict=True):
        if row.label is not None:
            examples["post"].append((post, row.label, row.source))
        examples["target"] += [(span, t.label, row.source) for span, t in zip(spans, row.targets, strict=True)]
    return {
        f"{head}_{part}": np.array(column)
        for head, found in examples.items()
        for part, column in zip(("vectors", "labels", "sources"), zip(*found, strict=True), strict=True)
    }


def fit_head(vectors: np.ndarray, labels: np.ndarray, sources: np.ndarray) -> nn.Sequential:
    """Fit a perceptron. Each source's class shares are explained away, so that the head favours no class."""
    torch.manual_seed(0)
    codes = np.unique(sources, return_inverse=True)[1]
    shares = np.array(
        [np.bincount(labels[codes == code], minlength=3) / n for code, n in enumerate(np.bincount(codes))]
    )
    offsets = torch.tensor(np.log(shares.clip(min=SMALLEST_SHARE))[codes], dtype=torch.float32)
    inputs, targets = torch.tensor(vectors), torch.tensor(labels)
    held, taught = torch.randperm(len(inputs)).tensor_split([int(HELD_OUT_SHARE * len(inputs))])
    head = nn.Sequential(nn.Linear(inputs.shape[1], HIDDEN_SIZE), nn.ReLU(), nn.Linear(HIDDEN_SIZE, 3))
    batches = [batch for _ in range(EPOCHS) for batch in taught[torch.randperm(len(taught))].split(BATCH_ROWS)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(batches))
    spread = NOISE * inputs.std(0)
    for batch in batches:
        noisy = inputs[batch] + spread * torch.randn_like(inputs[batch])
        nn.functional.cross_entropy(head(noisy) + offsets[batch], targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    print(f"held-out macro-F1 {100 * f1_score(targets[held], head(inputs[held]).argmax(1), average='macro'):.1f}")
    return head


def main(data: Path, work: Path) -> None:
    """Encode the rows, unless `work` holds them, and write the heads into the package."""
    if not (saved := work / "multilingual.npz").is_file():
        np.savez(saved, **encode(data))
    encoded = np.load(saved)
    heads = nn.ModuleDict()
    for head in ("post", "target"):
        heads[head] = fit_head(*(encoded[f"{head}_{part}"] for part in ("vectors", "labels", "sources")))
    save_file(heads.state_dict(), MULTILINGUAL_HEADS, {"format_version": "1"})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
