"""Independent random streams from a study's one seed."""

import hashlib


def derive_seed(seed: int, *purpose: object) -> int:
    """A seed for one purpose, the same on every machine. It has 31 bits, as Stan requires."""
    digest = hashlib.sha256("/".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1
