import numpy as np
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import neurosim as ns


@pytest.mark.parametrize(
    "estimator",
    [
        ns.sklearn.Classifier(),
        ns.sklearn.Regressor(),
        ns.sklearn.Classifier(tiling=True),
        ns.sklearn.Regressor(hidden=2, prune="obd"),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_search_chooses_a_structure_and_the_network_takes_raw_data():
    X, y = make_moons(200, noise=0.15, random_state=0)
    X = X * [1000, 0.001] + 50
    search = GridSearchCV(
        ns.sklearn.Classifier(random_state=0), {"hidden": [0, 8], "prune": [None, "obd"]}, cv=3
    ).fit(X, y)
    assert search.best_params_["hidden"] == 8 and search.best_score_ > 0.95
    assert np.array_equal(
        ns.predict(search.best_estimator_.network_, X).argmax(axis=1), search.predict(X)
    )


@pytest.mark.parametrize("options", [{}, {"tiling": True}])
def test_a_column_that_varies_only_by_rounding_is_constant(options):
    X, y = load_iris(return_X_y=True)
    X = np.column_stack([X, np.where(np.arange(150) % 2, 0.1 + 0.2, 0.3)])
    model = ns.sklearn.Classifier(random_state=0, **options).fit(X, y)
    assert model.score(X, y) > 0.95 and abs(model.network_.synapses.weight).max() < 1e3
