"""The selector that ranks theorems by the cosine of their embedding with the goal's."""

from mallet.select.neural.embeddings import Embeddings
from mallet.select.selector import Question, Ranking, Selector


class NeuralSelector(Selector):
    embeddings: Embeddings

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings, self.training_seconds = embeddings, embeddings.encoder.card.training_seconds

    def rank(self, question: Question, count: int) -> Ranking:
        state = self.embeddings.encode_state(question.state)
        positions, cosines = self.embeddings.search(question.view, state, count)
        return Ranking(positions, (1 + cosines.clip(-1, 1)) / 2)
