"""Fine-tune the built-in teacher. It takes about 70 minutes of one core.

    python recipes/teacher/train.py DATA WORK 1
    python recipes/teacher/train.py DATA WORK 2
    python recipes/teacher/export.py WORK/stage2.pt kg_sentiment/teacher/models/english

Stage 1 reads labelled rows. Stage 2 goes on from it with synthetic rows mixed in, while the learning rate falls to 0.
Needs torch, transformers, scikit-learn and vaderSentiment. docs/teacher.md credits the data.
"""

from __future__ import annotations

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import Network
from rows import NEGATIVE, POSITIVE, Row, address_reviews, measured_texts, read_rows, swap_names, text_key
from sklearn.metrics import f1_score
from synthetic import synthetic_rows
from tokenizers import Tokenizer
from torch import nn
from torch.nn.functional import cross_entropy
from vocabulary import build_tokenizer, distant_posts, token_priors

MAX_TOKENS = 128
BATCH_TOKENS = 520
BATCHES_PER_STEP = 2
LABELS_PER_STEP = 50
PEAK_RATE = 1.8e-4
HEAD_RATE = 1e-3
LAYER_DECAY = 0.88
WARMUP_STEPS = 80
LARGEST_GRADIENT = 3.0
REPORT_STEPS, CHECKPOINT_STEPS = 25, 300
EARLY_EXIT_WEIGHT = 0.2
LABEL_SMOOTHING = 0.03
# How much of a source's class shares is explained away (logit adjustment, Menon et al. 2021).
POST_ADJUSTMENT, TARGET_ADJUSTMENT = 0.8, 0.5
SMALLEST_SHARE = 0.1
NO_LABEL = -100
# For each stage: the learning rate at its start and end, as shares of the peak.
RATES = {1: (1.0, 0.6), 2: (0.6, 0.0)}
# For each stage: how many times a source is read, if not once.
PASSES = {
    1: {"semeval2015-2016": 0.7, "app-reviews": 0.55, "sxsw": 0.3, "self-driving": 0.4, "reddit-goemotions": 0.7},
    2: {
        "semeval2015-2016": 0.4, "app-reviews": 0.4, "sxsw": 0.08, "self-driving": 0.12, "reddit-goemotions": 0.4,
        "nyt-editorials": 0.6, "github": 0.7, "digg": 0.5, "myspace": 0.4, "bbc-forum": 0.4, "dong2014": 0.4,
        "election2017": 0.7, "mams": 0.7, "newsmtsc-rw": 0.5, "sentfin": 0.7, "twitter2015": 0.5,
    },
}  # fmt: skip
DISTANT, DISTANT_ROWS, DISTANT_CHARACTERS = "emoticons", 5000, 100
# An emoticon tells the side of a post, and next to nothing of whether it is neutral.
DISTANT_OFFSETS = np.array([0, -3, 0])

Offsets = tuple[dict[str, np.ndarray], ...]


@dataclass
class Batch:
    """Rows with the same number of tokens, so that nothing is padded."""

    tokens: torch.Tensor
    owners: torch.Tensor
    spans: torch.Tensor
    labels: tuple[torch.Tensor, torch.Tensor]
    sources: tuple[list[str], list[str]]


def make_batches(rows: list[Row], tokenizer: Tokenizer, rng: random.Random) -> list[Batch]:
    """Group rows by length, and shuffle the groups."""
    by_length = defaultdict(list)
    for row, encoding in zip(rows, tokenizer.encode_batch([row.text for row in rows]), strict=True):
        by_length[len(encoding)].append((row, encoding))
    batches = []
    for length, group in by_length.items():
        rng.shuffle(group)
        size = BATCH_TOKENS // length
        batches += [make_batch(group[start : start + size], length) for start in range(0, len(group), size)]
    rng.shuffle(batches)
    return batches


def make_batch(group: list[tuple], length: int) -> Batch:
    """Turn rows and their encodings into tensors."""
    owners, spans, target_labels = [], [], []
    for owner, (row, encoding) in enumerate(group):
        for target in row.targets:
            inside = np.array([start < target.end and end > target.start for start, end in encoding.offsets])
            if inside.any():
                owners.append(owner)
                spans.append(inside / inside.sum())
                target_labels.append(target.label)
    post_labels = [NO_LABEL if row.label is None else row.label for row, _ in group]
    sources = [row.source for row, _ in group]
    return Batch(
        torch.tensor([encoding.ids for _, encoding in group]),
        torch.tensor(owners, dtype=torch.long),
        torch.tensor(np.reshape(spans, (-1, length)), dtype=torch.float32),
        (torch.tensor(post_labels), torch.tensor(target_labels, dtype=torch.long)),
        (sources, [sources[owner] for owner in owners]),
    )


def class_offsets(rows: list[Row]) -> Offsets:
    """Return what is added to each source's logits in training, for posts and for targets."""
    posts, targets = defaultdict(lambda: np.ones(3)), defaultdict(lambda: np.ones(3))
    for row in rows:
        posts[row.source][[] if row.label is None else row.label] += 1
        for target in row.targets:
            targets[row.source][target.label] += 1
    return tuple(
        {source: weight * np.log(np.maximum(n / n.sum(), SMALLEST_SHARE)) for source, n in counts.items()}
        for counts, weight in ((posts, POST_ADJUSTMENT), (targets, TARGET_ADJUSTMENT))
    )


def batch_loss(network: nn.Module, batch: Batch, offsets: Offsets) -> torch.Tensor:
    """Sum the cross-entropy of every label in the batch, at each exit."""
    loss = torch.zeros(())
    exits = network(batch.tokens, batch.owners, batch.spans)
    for weight, outputs in zip((1, EARLY_EXIT_WEIGHT), exits, strict=False):
        for logits, labels, sources, offset in zip(outputs, batch.labels, batch.sources, offsets, strict=True):
            shift = torch.tensor(np.reshape([offset[source] for source in sources], (-1, 3)), dtype=torch.float32)
            loss += weight * cross_entropy(logits + shift, labels, reduction="sum", label_smoothing=LABEL_SMOOTHING)
    return loss / LABELS_PER_STEP


def make_optimizer(network: Network) -> torch.optim.Optimizer:
    """Return AdamW with lower rates for lower layers, which keeps more of what the encoder knew."""
    layers = [network.encoder.embeddings, *network.encoder.encoder.layer]
    groups = [
        {"params": [p for p in layer.parameters() if p.requires_grad], "peak": PEAK_RATE * LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(layers))
    ]
    heads = [*network.heads.parameters(), *network.early_heads.parameters(), network.prior_projection]
    return torch.optim.AdamW([*groups, {"params": heads, "peak": HEAD_RATE}], betas=(0.9, 0.99), fused=True)


@torch.no_grad()
def print_held_out(network: nn.Module, batches: list[Batch]) -> None:
    """Print macro-F1 on each source's held-out rows, at each exit."""
    results = defaultdict(list)
    for batch in batches:
        exits = network(batch.tokens, batch.owners, batch.spans)
        for head, kind in enumerate(("post", "target")):
            guesses = torch.stack([batch.labels[head], *(logits[head].argmax(1) for logits in exits)], 1).tolist()
            for source, guess in zip(batch.sources[head], guesses, strict=True):
                if guess[0] != NO_LABEL:
                    results[kind, source].append(guess)
                    results[kind, "all"].append(guess)
    for (kind, source), guesses in sorted(results.items()):
        gold, *exits = np.transpose(guesses)
        figures = [100 * f1_score(gold, guess, labels=np.unique(gold), average="macro") for guess in exits]
        print(f"{kind:7}{source:26}{len(gold):6}", *(f"{figure:6.1f}" for figure in figures), flush=True)


def run_steps(
    network: nn.Module, optimizer: torch.optim.Optimizer, batches: list[Batch], offsets: Offsets, rates: tuple
) -> Iterator[None]:
    """Train on each batch once, with the rate going linearly between two shares of its peak. Yield when to save."""
    steps, losses, started = len(batches) // BATCHES_PER_STEP, [], time.monotonic()
    print(f"{sum(batch.tokens.numel() for batch in batches)} tokens, {steps} steps", flush=True)
    for step in range(1, steps + 1):
        rate = min(step / WARMUP_STEPS, 1) * np.interp(step, (0, steps), rates)
        for group in optimizer.param_groups:
            group["lr"] = float(rate * group["peak"])
        for batch in batches[(step - 1) * BATCHES_PER_STEP : step * BATCHES_PER_STEP]:
            loss = batch_loss(network, batch, offsets)
            loss.backward()
            losses.append(loss.item())
        nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
        optimizer.step()
        optimizer.zero_grad()
        if step % REPORT_STEPS == 0:
            print(f"step {step}, loss {np.mean(losses[-200:]):.3f}, {time.monotonic() - started:.0f} s", flush=True)
        if step % CHECKPOINT_STEPS == 0 or step in (1, steps):
            yield


def stage_rows(sources: dict[str, list[Row]], stage: int, rng: random.Random) -> list[Row]:
    """Take each source's share for this stage, going on from where the stage before stopped."""
    rows = []
    for name, source in sources.items():
        usable = [row for row in source if not row.is_held_out]
        random.Random(name).shuffle(usable)
        first = sum(PASSES[earlier].get(name, 1) for earlier in range(1, stage))
        last = first + PASSES[stage].get(name, 1)
        rows += [usable[i % len(usable)] for i in range(int(first * len(usable)), int(last * len(usable)))]
    return swap_names(rows, rng)


def distant_rows(data: Path, rng: random.Random) -> list[Row]:
    """Draw short tweets that an emoticon labels. They show what people are glad or sorry about without saying so."""
    rows, measured = [], measured_texts(data)
    for label, posts in zip((NEGATIVE, POSITIVE), distant_posts(data), strict=True):
        usable = [post for post in posts if 20 < len(post) < DISTANT_CHARACTERS and text_key(post) not in measured]
        rows += [Row(DISTANT, post, label) for post in rng.sample(usable, DISTANT_ROWS // 2)]
    return rows


def train(data: Path, work: Path, stage: int) -> None:
    """Run one stage, and save the network in `work` as it goes."""
    torch.manual_seed(stage)
    rng = random.Random(stage)
    if stage == 1:
        tokenizer, described = build_tokenizer(data)
        tokenizer.save(str(work / "tokenizer.json"), pretty=False)
        network = Network(tokenizer, described, token_priors(data, tokenizer, described))
    else:
        tokenizer = Tokenizer.from_file(str(work / "tokenizer.json"))
        network = Network.load(work / f"stage{stage - 1}.pt")
    tokenizer.enable_truncation(MAX_TOKENS)
    sources = read_rows(data)
    rows = stage_rows(sources, stage, rng)
    if stage == 2:
        rows = [*address_reviews(rows, rng), *synthetic_rows(rng), *distant_rows(data, rng)]
    offsets = class_offsets(rows)
    offsets[0][DISTANT] = DISTANT_OFFSETS
    batches = make_batches(rows, tokenizer, rng)
    for _ in run_steps(network, make_optimizer(network), batches, offsets, RATES[stage]):
        torch.save(network.state_dict(), work / f"stage{stage}.pt")
    held_out = [row for source in sources.values() for row in source if row.is_held_out]
    print_held_out(network, make_batches(held_out, tokenizer, rng))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds training/, targeted/ and unlabelled/")
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("stage", type=int, choices=RATES)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    train(arguments.data, arguments.work, arguments.stage)
