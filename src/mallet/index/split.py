"""Which theorems may be trained on."""

import hashlib
from typing import Literal

Bucket = Literal["train", "valid", "test"]


def bucket_of(name: str) -> Bucket:
    digit = int(hashlib.sha256(name.encode()).hexdigest(), 16) % 10
    return "test" if digit == 0 else "valid" if digit == 1 else "train"
