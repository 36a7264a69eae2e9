"""Features of a printed state or signature, for a client that sends nothing but text."""

import re
import zlib
from collections.abc import Iterable
from itertools import pairwise

from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, KIND_SHIFT, Kind, Zone
from mallet.lean.toolchain import Printing

DOCSTRING = re.compile(r"\A/--.*?-/", re.DOTALL)
# What stands before ` :` inside a binder's bracket, or at the start of a state's line.
BOUND = re.compile(r"(?:^|[({⦃\[])([^\n:(){}⦃⦄\[\]]{1,200}) :", re.MULTILINE)
# Where there is notation, each operator is a token too.
TOKEN = {"plain": re.compile(r"[\w'!?✝.]+|[→∀∃]"), "naive": re.compile(r"[\w'!?✝.]+|::|[^\w\s(){}⦃⦄:,⊢.]+")}
MAX_TOKENS = 512


def _feature_id(text: str) -> int:
    return zlib.crc32(text.encode()) % FEATURE_COUNT


def _tokens(text: str, printing: Printing) -> list[str]:
    """Every variable becomes `_`."""
    variables = {name for names in BOUND.findall(text) for name in names.split()}
    tokens = []
    for token in TOKEN[printing].findall(text)[:MAX_TOKENS]:
        # `l.length` and `(f l).length` both name `length`.
        head, *fields = token.split(".")
        tokens += ["_", *fields] if head in variables or not head else [token]
    return tokens


def text_features(text: str, printing: Printing) -> list[int]:
    """The text's tokens, and its runs of two and three tokens."""
    tokens = _tokens(text, printing)
    pairs = list(map(" ".join, pairwise(tokens)))
    triples = [f"{pair} {token}" for pair, token in zip(pairs, tokens[2:], strict=False)]
    kinds = {_feature_id(run): Kind.PAIR for run in pairs + triples} | {_feature_id(t): Kind.SYMBOL for t in tokens}
    return sorted(feature << ID_SHIFT | kind << KIND_SHIFT | Zone.CONCLUSION for feature, kind in kinds.items())


def split_kind(signature: str) -> tuple[str, str]:
    """A signature's keyword, such as `def`, and what follows it."""
    return DOCSTRING.sub("", signature).lstrip().partition(" ")[::2]


def signature_features(name: str, signature: str, printing: Printing) -> list[int]:
    """Without its docstring, kind and name."""
    return text_features(" " + split_kind(signature)[1].removeprefix(name), printing)


def named_in(text: str, printing: Printing, constants: Iterable[str]) -> dict[str, list[int]]:
    """Those of `constants` that the text names, each with the feature ids of its spellings."""
    tokens, found = set(_tokens(text, printing)), {}
    endings = {token.rpartition(".")[2] for token in tokens}
    candidates = [name for name in constants if name.rpartition(".")[2] in endings]
    for token in sorted(tokens):
        names = [name for name in candidates if f".{name}".endswith(f".{token}")]
        # `l.length` means `List.length` if the text also has `List`, or if there is no other `length`.
        meant = [name for name in names if name == token or name.removesuffix(f".{token}") in tokens]
        for name in meant or (names if len(names) == 1 else []):
            found[name] = list({_feature_id(spelling) for spelling in (name, token, name.rpartition(".")[2])})
    return found
