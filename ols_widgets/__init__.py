"""Least squares in matrix form: exact fits, printouts, widgets and exercises.

Each name is imported on first use, so `import ols_widgets` and `fit` load only NumPy.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "DataError": "errors",
    "CollinearityError": "errors",
    "Fit": "core.fit",
    "fit": "core.fit",
    "from_cross_products": "core.fit",
    "load": "inputs.bundled",
    "read": "inputs.files",
    "regress": "inputs.design",
    "book_output": "views.book",
    "sas_output": "views.sas",
    "exhibit": "views.exhibits",
    "Covariance": "widgets.covariance",
    "DegreesOfFreedom": "widgets.degrees_of_freedom",
    "GaussMarkov": "widgets.gauss_markov",
    "Leverage": "widgets.leverage",
    "MatrixProduct": "widgets.matrix_product",
    "Printout": "widgets.printout",
    "Projection": "widgets.projection",
    "RSquared": "widgets.r_squared",
    "Rescale": "widgets.rescale",
    "Sampling": "widgets.sampling",
    "SelectVariables": "widgets.select_variables",
    "SumOfSquares": "widgets.sum_of_squares",
    "Workbench": "widgets.workbench",
    "exercise": "exercises",
    "drill": "exercises",
    "assignment": "grading.student",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
