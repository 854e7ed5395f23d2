"""Least squares in matrix form: exact fits, printouts, widgets and exercises.

Each name is imported on first use, so `import ols_widgets` and `fit` load only NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "DataError": "errors",
    "CollinearityError": "errors",
    "Extrapolation": "errors",
    "Fit": "core.fit",
    "fit": "core.fit",
    "from_cross_products": "core.fit",
    "load": "model.datasets",
    "read": "files.read",
    "regress": "model.design",
    "book_output": "printouts.book",
    "sas_output": "printouts.sas",
    "compare": "printouts.comparison",
    "exhibit": "printouts.exhibits",
    "Collinearity": "widgets.collinearity",
    "Covariance": "widgets.covariance",
    "DegreesOfFreedom": "widgets.degrees_of_freedom",
    "GaussMarkov": "widgets.gauss_markov",
    "Leverage": "widgets.leverage",
    "MatrixProduct": "widgets.matrix_product",
    "PartialOut": "widgets.partial_out",
    "Printout": "widgets.printout",
    "Projection": "widgets.projection",
    "RSquared": "widgets.r_squared",
    "Rescale": "widgets.rescale",
    "Restrictions": "widgets.restrictions",
    "Sampling": "widgets.sampling",
    "SelectVariables": "widgets.select_variables",
    "SumOfSquares": "widgets.sum_of_squares",
    "Workbench": "widgets.workbench",
    "exercise": "exercises",
    "drill": "exercises",
    "assignment": "assignments.assignment",
}

if TYPE_CHECKING:  # What editors and type checkers see. A test holds it to _HOMES.
    from ols_widgets.assignments.assignment import assignment as assignment
    from ols_widgets.core.fit import Fit as Fit
    from ols_widgets.core.fit import fit as fit
    from ols_widgets.core.fit import from_cross_products as from_cross_products
    from ols_widgets.errors import CollinearityError as CollinearityError
    from ols_widgets.errors import DataError as DataError
    from ols_widgets.errors import Extrapolation as Extrapolation
    from ols_widgets.exercises import drill as drill
    from ols_widgets.exercises import exercise as exercise
    from ols_widgets.files.read import read as read
    from ols_widgets.model.datasets import load as load
    from ols_widgets.model.design import regress as regress
    from ols_widgets.printouts.book import book_output as book_output
    from ols_widgets.printouts.comparison import compare as compare
    from ols_widgets.printouts.exhibits import exhibit as exhibit
    from ols_widgets.printouts.sas import sas_output as sas_output
    from ols_widgets.widgets.collinearity import Collinearity as Collinearity
    from ols_widgets.widgets.covariance import Covariance as Covariance
    from ols_widgets.widgets.degrees_of_freedom import DegreesOfFreedom as DegreesOfFreedom
    from ols_widgets.widgets.gauss_markov import GaussMarkov as GaussMarkov
    from ols_widgets.widgets.leverage import Leverage as Leverage
    from ols_widgets.widgets.matrix_product import MatrixProduct as MatrixProduct
    from ols_widgets.widgets.partial_out import PartialOut as PartialOut
    from ols_widgets.widgets.printout import Printout as Printout
    from ols_widgets.widgets.projection import Projection as Projection
    from ols_widgets.widgets.r_squared import RSquared as RSquared
    from ols_widgets.widgets.rescale import Rescale as Rescale
    from ols_widgets.widgets.restrictions import Restrictions as Restrictions
    from ols_widgets.widgets.sampling import Sampling as Sampling
    from ols_widgets.widgets.select_variables import SelectVariables as SelectVariables
    from ols_widgets.widgets.sum_of_squares import SumOfSquares as SumOfSquares
    from ols_widgets.widgets.workbench import Workbench as Workbench
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return __all__
