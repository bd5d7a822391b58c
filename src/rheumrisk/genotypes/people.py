"""The people of a genotype file."""

import pandas as pd

SEXES = {"1": "male", "m": "male", "male": "male", "2": "female", "f": "female", "female": "female"}


def people_table(ids: pd.Series, families: pd.Series | None, sex: pd.Series | str) -> pd.DataFrame:
    """`id` and `sex`. If two families share an ID, everyone's is FID_IID, and `family` is added."""
    people = pd.DataFrame({"id": ids, "sex": sex})
    if families is not None and ids.duplicated().any():
        joined = families + "_" + ids
        if not joined.duplicated().any():
            people = people.assign(id=joined, family=families)
    return people.reset_index(drop=True)


def plain_sex(codes: pd.Series | None) -> pd.Series | str:
    return "" if codes is None else codes.str.lower().map(SEXES).fillna("")
