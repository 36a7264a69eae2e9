"""Losses over a batch's cosines: a row for each pair, with its own positive on the diagonal."""

import torch


def masked_info_nce(
    cosines: torch.Tensor, is_positive: torch.Tensor, temperature: float, mask: bool = True
) -> torch.Tensor:
    """With `mask`, a premise that the state's proof uses is no negative, whichever pair brought it."""
    own = torch.arange(len(cosines), device=cosines.device)
    logits = cosines / temperature
    if mask:
        is_own = own[:, None] == torch.arange(cosines.shape[1], device=cosines.device)
        logits = logits.masked_fill(is_positive & ~is_own, -torch.inf)
    return torch.nn.functional.cross_entropy(logits, own)


def squared_error(cosines: torch.Tensor, is_positive: torch.Tensor) -> torch.Tensor:
    """ReProver's: the cosine should be one for a premise that is used, and zero for any other."""
    return torch.nn.functional.mse_loss(cosines, is_positive.to(cosines.dtype))
