"""The teacher as it is trained: a MiniLM encoder with one head for posts and one for targets."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel
from vocabulary import BASE_MODEL

EARLY_EXIT_LAYER = 3
TARGET_HIDDEN_SIZE = 256
UNINFORMATIVE_WORDS = {"face", "with", "of", "and", "on"}


class Heads(nn.Module):
    """Classify a post from the mean of its token states, and a target from the mean of its own beside that."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.post = nn.Linear(size, 3)
        self.target = nn.Sequential(
            nn.Linear(2 * size, TARGET_HIDDEN_SIZE), nn.ReLU(), nn.Linear(TARGET_HIDDEN_SIZE, 3)
        )

    def forward(self, states: torch.Tensor, owners: torch.Tensor, spans: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Return the logits of posts and of targets. `spans` has a row of token weights for each target."""
        posts = states.mean(1)
        targets = torch.einsum("mt,mth->mh", spans, states[owners])
        return self.post(posts), self.target(torch.cat([targets, posts[owners]], 1))


class Network(nn.Module):
    """The encoder and its heads. Word embeddings are frozen, but for a learnt projection of the tokens' priors."""

    def __init__(self, tokenizer: Tokenizer, described: dict[int, str], priors: np.ndarray) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE_MODEL, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        words = self.encoder.embeddings.word_embeddings.weight.requires_grad_(False)
        for index, description in described.items():
            telling = " ".join(word for word in description.split() if word not in UNINFORMATIVE_WORDS)
            mean = words[tokenizer.encode(telling, add_special_tokens=False).ids].mean(0)
            words[index] = mean / mean.norm()
        self.register_buffer("priors", torch.from_numpy(priors))
        # Each prior starts as the direction in which the embeddings already vary with it.
        directions = torch.linalg.lstsq(self.priors, words - words.mean(0), driver="gels").solution
        self.prior_projection = nn.Parameter(0.5 * directions.contiguous())
        self.heads = Heads(words.shape[1])
        self.early_heads = Heads(words.shape[1])

    @classmethod
    def load(cls, checkpoint: Path) -> Network:
        """Restore a network from its saved `state_dict`, with tokenizer.json beside it."""
        state = torch.load(checkpoint)
        network = cls(Tokenizer.from_file(str(checkpoint.with_name("tokenizer.json"))), {}, state["priors"].numpy())
        network.load_state_dict(state)
        return network

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        """Return the embeddings of these tokens, before positions are added."""
        return self.encoder.embeddings.word_embeddings(tokens) + self.priors[tokens] @ self.prior_projection

    def forward(self, tokens: torch.Tensor, owners: torch.Tensor, spans: torch.Tensor) -> list[tuple]:
        """Return the logits of posts and targets from the last layer, then from the early exit."""
        states = self.encoder(inputs_embeds=self.embed(tokens), output_hidden_states=True).hidden_states
        return [self.heads(states[-1], owners, spans), self.early_heads(states[EARLY_EXIT_LAYER], owners, spans)]
