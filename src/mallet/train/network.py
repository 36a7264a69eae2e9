"""A small network, as `Mallet/Search/Model.lean` runs it, and its training."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mallet.errors import needing_extra

with needing_extra("data"):
    from scipy.sparse import csr_array
    from scipy.special import expit

Floats = NDArray[np.float32]

#: So many outputs are log-odds, at most. A further one is the logarithm of a cost.
CHANCES = 3
# Tuned: on the searches of train theorems that were held out of the fit.
BATCH, PASSES, LEAST_STEPS = 512, 10, 300
LEARNING_RATE, DROPOUT, TRAIT_DROPOUT = 0.006, 0.2, 0.05
#: Of a Gaussian prior around the starting weights, in units of one example's weight.
PRECISION = 7.0
#: A run that takes many times its expected cost says no more than this.
MOST_SURPRISE = 8.0
COST_WEIGHT = 0.1


@dataclass(frozen=True)
class Examples:
    traits: csr_array
    #: For each output: what happened, and how much that counts.
    targets: Floats
    weights: Floats


@dataclass(frozen=True)
class Network:
    #: For each trait: its weights to the outputs, and then to the hidden units.
    inputs: Floats
    #: From each hidden unit to the outputs.
    outputs: Floats

    @classmethod
    def fresh(cls, traits: int, hidden: int, outputs: int, seed: int) -> "Network":
        chance = np.random.default_rng(seed)
        inputs = np.hstack([np.zeros((traits, outputs)), chance.normal(0, 0.05, (traits, hidden))])
        return cls(inputs.astype(np.float32), chance.normal(0, 0.1, (hidden, outputs)).astype(np.float32))

    def predict(self, traits: csr_array) -> Floats:
        straight, hidden = np.hsplit(traits @ self.inputs, [self.outputs.shape[1]])
        predictions: Floats = straight + hidden.clip(0) @ self.outputs
        return predictions


def _slopes(predictions: Floats, targets: Floats) -> Floats:
    """Of the logistic loss; and for the cost, of the gamma loss, which makes the prediction a mean."""
    chances = expit(predictions[:, :CHANCES]) - targets[:, :CHANCES]
    surprise = (targets[:, CHANCES:] * np.exp(-predictions[:, CHANCES:].clip(-20, 20))).clip(max=MOST_SURPRISE)
    return np.hstack([chances, COST_WEIGHT * (1 - surprise)])


def _gradients(network: Network, batch: Examples, chance: np.random.Generator) -> tuple[Floats, Floats]:
    batch.traits.data *= (chance.random(batch.traits.nnz, np.float32) >= TRAIT_DROPOUT) / np.float32(1 - TRAIT_DROPOUT)
    straight, hidden = np.hsplit(batch.traits @ network.inputs, [network.outputs.shape[1]])
    gates = (hidden > 0) * (chance.random(hidden.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
    slopes = batch.weights * _slopes(straight + (hidden * gates) @ network.outputs, batch.targets)
    return batch.traits.T @ np.hstack([slopes, (slopes @ network.outputs.T) * gates]), (hidden * gates).T @ slopes


def train(start: Network, examples: Examples, stays_close: bool, seed: int) -> Network:
    """Adam, at a falling rate. The weights are drawn towards those of `start` if it `stays_close`, or else to zero."""
    chance, count = np.random.default_rng(seed), len(examples.targets)
    network = Network(start.inputs.copy(), start.outputs.copy())
    parts = [(network.inputs, start.inputs * stays_close), (network.outputs, start.outputs * stays_close)]
    moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights, _ in parts]
    steps, precision = max(LEAST_STEPS, PASSES * count // BATCH), PRECISION * (10 if stays_close else 1)
    for step in range(1, steps + 1):
        rows = chance.integers(count, size=BATCH)
        batch = Examples(examples.traits[rows], examples.targets[rows], examples.weights[rows])
        rate = LEARNING_RATE * (1 - step / steps) * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        for (weights, anchor), (mean, square), gradient in zip(
            parts, moments, _gradients(network, batch, chance), strict=True
        ):
            slope = gradient / BATCH + precision / count * (weights - anchor)
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            weights -= np.float32(rate) * mean / (np.sqrt(square) + 1e-7)
    return network
