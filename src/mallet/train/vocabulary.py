"""Teaches a tokenizer Lean's commonest words. English word pieces spend seven tokens on `HAdd.hAdd`."""

import re
from collections import Counter
from collections.abc import Iterable

import torch
from sentence_transformers import SentenceTransformer
from tokenizers import AddedToken, Regex, normalizers

# These are taken as they stand: a type variable with its universe, a constant's dotted name, a symbol.
PHRASE = re.compile(r"\b\w+ : (?:Type|Sort) \w+|inst✝\w*|\b[A-Z][A-Za-z]+\.[A-Za-z]+\b(?![.'])|[^\x00-\x7f\w]")
WORD = re.compile(r"[A-Za-z]{2,}")
# Nearly half of all tokens would be these, and they say little where there is no notation.
PUNCTUATION = r"[(){}\[\]:.,_`]|=>|/--|-/"


def add_lean_tokens(model: SentenceTransformer, texts: Iterable[str], count: int) -> None:
    """Adds the words that save the most tokens. Each starts from the mean of the pieces that it replaces."""
    tokenizer, whole = model.tokenizer, "\n".join(texts)
    backend = tokenizer.backend_tokenizer
    steps = [normalizers.Replace(Regex(PUNCTUATION), " "), *filter(None, [backend.normalizer])]
    backend.normalizer = normalizers.Sequence(steps)
    phrases, counts = Counter(PHRASE.findall(whole)), Counter[str]()
    for word, times in Counter(WORD.findall(PHRASE.sub(" ", whole))).items():
        counts[backend.normalizer.normalize_str(word)] += times
    counts += phrases
    pieces = {word: tokenizer.encode(word, add_special_tokens=False) for word, _ in counts.most_common(4 * count)}
    # A symbol that the tokenizer does not know is worth a token, though it saves none.
    savings = {word: counts[word] * (len(ids) - 1 + (tokenizer.unk_token_id in ids)) for word, ids in pieces.items()}
    known = tokenizer.get_vocab()
    useful = [word for word in savings if savings[word] > 0 and word not in known]
    chosen = sorted(useful, key=lambda word: -savings[word])[:count]
    tokenizer.add_tokens(
        [AddedToken(word, single_word=len(word) > 1, lstrip=True, normalized=word not in phrases) for word in chosen]
    )
    table = model[0].auto_model.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight
    with torch.no_grad():
        for word, token in zip(chosen, tokenizer.convert_tokens_to_ids(chosen), strict=True):
            # Without some noise, all unknown symbols would start with the same vector.
            mean = table[pieces[word]].mean(dim=0)
            table[token] = mean + 0.1 * table[pieces[word]].std() * torch.randn_like(mean)
