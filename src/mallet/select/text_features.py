"""Features of a printed state or signature, for a client that sends nothing but text."""

import re
import zlib
from itertools import pairwise

from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, KIND_SHIFT, Kind, Zone

DOCSTRING = re.compile(r"\A/--.*?-/", re.DOTALL)
# What stands before ` :` inside a binder's bracket, or at the start of a state's line.
BOUND = re.compile(r"(?:^|[({⦃\[])([^\n:(){}⦃⦄\[\]]{1,200}) :", re.MULTILINE)
TOKEN = re.compile(r"[\w'!?✝.]+|[→∀∃]")
MAX_TOKENS = 512


def _entry(kind: Kind, text: str) -> int:
    return zlib.crc32(text.encode()) % FEATURE_COUNT << ID_SHIFT | kind << KIND_SHIFT | Zone.CONCLUSION


def text_features(text: str) -> list[int]:
    """Its symbols, and runs of two and three tokens in which every variable looks alike."""
    variables = {name for names in BOUND.findall(text) for name in names.split()}
    tokens = []
    for token in TOKEN.findall(text)[:MAX_TOKENS]:
        # `l.length` and `(f l).length` both name `length`.
        head, *fields = token.split(".")
        tokens += ["_", *fields] if head in variables or not head else [token]
    pairs = list(map(" ".join, pairwise(tokens)))
    triples = [f"{pair} {token}" for pair, token in zip(pairs, tokens[2:], strict=False)]
    entries = {_entry(Kind.SYMBOL, token) for token in tokens} | {_entry(Kind.PAIR, run) for run in pairs + triples}
    return sorted({entry >> ID_SHIFT: entry for entry in entries}.values())


def signature_features(name: str, signature: str) -> list[int]:
    """Without its docstring, kind and name."""
    return text_features(" " + DOCSTRING.sub("", signature).lstrip().partition(" ")[2].removeprefix(name))
