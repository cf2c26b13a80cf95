"""The training loop shared by all PyTorch models."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch

from vasari.progress import create_progress_bar


@contextmanager
def use_seed(seed: int) -> Iterator[None]:
    """Seed PyTorch's CPU generator with `seed`, and restore its state on exit."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def train_model(
    model: torch.nn.Module,
    loss_function: Callable[[torch.Tensor], torch.Tensor],
    samples: torch.Tensor,
    *,
    batch_size: int,
    step_count: int,
    learning_rate: float,
    weight_decay: float = 0.0,
) -> None:
    """Train a model in place with AdamW, then freeze it in evaluation mode.

    Parameters
    ----------
    model : Module
        The model whose parameters are optimized.
    loss_function : callable
        Maps a batch of `samples` to a scalar loss.
    samples : Tensor
        Training samples along the first axis.
    batch_size : int
        Number of samples drawn, without replacement, in each step.
    step_count : int
        Number of optimizer steps.
    learning_rate : float
        Initial rate, annealed to 0 on a cosine schedule.
    weight_decay : float
        AdamW's decoupled weight decay.
    """
    optimizer = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=weight_decay)
    scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, step_count)
    model.train()
    with create_progress_bar("Training", step_count, "steps") as progress_bar:
        for _ in range(step_count):
            optimizer.zero_grad()
            loss_function(samples[torch.randperm(len(samples))[:batch_size]]).backward()
            optimizer.step()
            scheduler.step()
            progress_bar.update()
    model.eval().requires_grad_(False)
