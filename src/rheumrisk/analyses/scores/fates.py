"""What can become of a weight."""

from enum import IntEnum


class Fate(IntEnum):
    """Best first. Where several files have something to say of a weight, the best fate stands."""

    MATCHED = 0
    FLIPPED = 1
    SHARED = 2
    NO_CALLS = 3
    AMBIGUOUS = 4
    UNCLEAR = 5
    UNSUPPORTED = 6
    NO_EFFECT_ALLELE = 7
    OTHER_ALLELES = 8
    UNPLACED = 9
    ABSENT = 10


# A weight with this fate, or a better one, is in the score.
LAST_USED = Fate.SHARED
WORDS = {
    Fate.MATCHED: "matched",
    Fate.FLIPPED: "matched on the other strand",
    Fate.SHARED: "matched to the same variant as an earlier weight",
    Fate.NO_CALLS: "left out: nobody has a call",
    Fate.AMBIGUOUS: "left out: A/T or C/G",
    Fate.UNCLEAR: "left out: unclear which variant",
    Fate.UNSUPPORTED: "left out: Y or mitochondrial",
    Fate.NO_EFFECT_ALLELE: "left out: no effect allele",
    Fate.OTHER_ALLELES: "other alleles",
    Fate.UNPLACED: "left out: no ID or position",
    Fate.ABSENT: "absent",
}
