"""Teaches a tokenizer Lean's commonest words. English word pieces spend seven tokens on `HAdd.hAdd`."""

import re
from collections import Counter
from collections.abc import Iterable

import torch
from sentence_transformers import SentenceTransformer
from tokenizers import AddedToken

# A type variable with its universe, the start of an instance, a dotted name, or a symbol.
PHRASE = re.compile(
    r"[{(]?\w+ : (?:Type|Sort) \w+[})]?|\[inst\w* :|inst✝\w* :|(?<![\w.])[A-Za-z]\w*(?:\.[A-Za-z]\w*)*|[^\x00-\x7f]"
)


def add_lean_tokens(model: SentenceTransformer, texts: Iterable[str], count: int) -> None:
    """Adds the phrases that save the most tokens. Each starts from the mean of the pieces that it replaces."""
    tokenizer = model.tokenizer
    counts = Counter(phrase for text in texts for phrase in PHRASE.findall(text))
    pieces = {phrase: tokenizer.encode(phrase, add_special_tokens=False) for phrase, _ in counts.most_common(4 * count)}
    # A symbol that the tokenizer does not know is worth a token, though it saves none.
    savings = {p: counts[p] * (len(ids) - 1 + (tokenizer.unk_token_id in ids)) for p, ids in pieces.items()}
    known = tokenizer.get_vocab()
    chosen = [p for p in sorted(savings, key=lambda p: -savings[p]) if savings[p] > 0 and p not in known][:count]
    tokenizer.add_tokens(
        [AddedToken(p, single_word=p[0].isalpha() and p[-1].isalnum(), normalized=False) for p in chosen]
    )
    table = model[0].auto_model.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight
    with torch.no_grad():
        for phrase, token in zip(chosen, tokenizer.convert_tokens_to_ids(chosen), strict=True):
            # Without some noise, all unknown symbols would start as one.
            mean = table[pieces[phrase]].mean(dim=0)
            table[token] = mean + 0.1 * table[pieces[phrase]].std() * torch.randn_like(mean)
