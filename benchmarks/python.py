"""The Python API on one core and SIMULATED rows, beside a peer that gives the same answer."""

import json
import resource
import subprocess
import sys
import warnings

import numpy as np
import prince
from common import show, simulated_components, simulated_table, timed
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from rheumrisk import (
    FAMD,
    BayesianLogisticRegression,
    GeneticSelector,
    InteractionTerms,
    predict_table,
)
from rheumrisk.evaluation import auc, bootstrap_roc
from rheumrisk.features.basis import spline_basis
from rheumrisk.features.encoding import infer_variables
from rheumrisk.models.saved import SavedModel

SIZES = 200, 5000, 50_000


def terms(rows):
    numbers = simulated_table(rows, numbers=14).iloc[:, :14]
    peer = PolynomialFeatures(3, include_bias=False, order="F")
    return lambda: InteractionTerms().fit_transform(numbers), lambda: peer.fit_transform(numbers)


def famd(rows):
    table = simulated_table(rows).iloc[:, :14]
    mixed = table.astype(dict.fromkeys(table.filter(like="flag"), "category"))
    return (
        lambda: FAMD(3).fit(mixed).eigenvalues_[:3],
        lambda: prince.FAMD(n_components=3, engine="scipy").fit(mixed).eigenvalues_,
    )


def selector(rows):
    data = simulated_components(rows, prevalence=0.2)
    return lambda: GeneticSelector(random_state=0).fit(data["x_train"], data["y_train"]), None


def posterior(rows):
    table, model = simulated_table(rows), BayesianLogisticRegression(random_state=0)
    return lambda: model.fit(table.iloc[:, :14], table.ill), None


def pipeline(rows):
    table = simulated_table(rows)
    searching = InteractionTerms(), FAMD(), GeneticSelector(random_state=0)
    method = make_pipeline(*searching, BayesianLogisticRegression(random_state=0))
    return lambda: method.fit(table.iloc[:, :14], table.ill), None


def area(rows):
    table = simulated_table(rows)
    return lambda: auc(table.ill, table.number_0), lambda: roc_auc_score(table.ill, table.number_0)


def bootstrap(rows):
    table = simulated_table(rows)
    return lambda: bootstrap_roc(table.ill, table.number_0 + table.number_1 / 7), None


def risks(rows):
    table = simulated_table(rows)
    basis = spline_basis(table, infer_variables(table.iloc[:, :14]))
    words = dict.fromkeys(("outcome", "population", "cases", "controls", "source"), "simulated")
    normal = {"mean": np.zeros(basis.width + 1), "covariance": np.eye(basis.width + 1)}
    model = SavedModel(model="spline", applies_to=words, basis=basis, **normal)
    return lambda: predict_table(model, table), None


CALLS = {
    "InteractionTerms (PolynomialFeatures)": terms,
    "FAMD (prince)": famd,
    "auc (roc_auc_score)": area,
    "bootstrap_roc": bootstrap,
    "predict_table": risks,
    "GeneticSelector": selector,
    "BayesianLogisticRegression": posterior,
    "all four as a Pipeline": pipeline,
}


def measure(name, rows):
    """Run in a process of its own, so that its memory is its own."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        CALLS[name](SIZES[0])[0]()
        ours, peer = CALLS[name](rows)
        seconds, found = timed(ours, 3 if peer else 1)
        row = {
            "seconds": seconds,
            "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
        }
        if peer:
            theirs, expected = timed(peer, 3)
            row |= {"ratio": theirs / seconds, "same": np.allclose(found, expected)}
    return row


def main():
    for name in CALLS:
        results = []
        for rows in SIZES:
            output = subprocess.check_output([sys.executable, __file__, name, str(rows)])
            results.append({"rows": rows} | json.loads(output))
        show(name, results)


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2])))) if sys.argv[1:] else main()
