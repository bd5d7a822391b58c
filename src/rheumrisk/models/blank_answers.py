"""What a saved model needs to know about the predictors that a new person leaves blank."""

import pandas as pd

from rheumrisk.features.joint_moments import fit_joint_normal, winsorised_sample
from rheumrisk.models.missing_values import MissingValueModel
from rheumrisk.models.saved import SavedModel
from rheumrisk.variables import Description


def with_missing_value_model(
    saved: SavedModel, train: pd.DataFrame, about: Description
) -> SavedModel:
    """The model with its screening questions and, if it imputes, the predictors' joint distribution.

    That is aggregates only. No mean or correlation is stored from which a count of fewer than
    `about.smallest_cell` people, or their values, could be worked out.
    """
    saved = saved.model_copy(update={"screening": about.screening})
    if not saved.imputes:
        return saved
    basis, fewest = saved.basis, about.smallest_cell
    joint = basis.joint or fit_joint_normal(train, basis.variables, fewest)
    x = basis.encode(winsorised_sample(train, basis.variables, fewest))
    model = MissingValueModel(**dict(joint), log_odds_variance=saved.encoded_log_odds(x).var())
    return saved.model_copy(update={"missing_values": model})
