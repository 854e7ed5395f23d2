"""All that a widget, an exercise or a named mistake of your own needs: see docs/authoring.md."""

from ols_widgets.drawing.scene import (
    Arrow,
    Axis,
    Handle,
    Line,
    Panel,
    Points,
    Polygon,
    Scene,
    Text,
)
from ols_widgets.exercises.answers import AnyOf, Choice, Computed, Value
from ols_widgets.exercises.library import exercise
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.quantities import INPUTS, QUANTITIES
from ols_widgets.exercises.tabled import from_table
from ols_widgets.exercises.verdict import judge
from ols_widgets.exercises.working import Working
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group, button, column_menu, menu, slider, toggle
from ols_widgets.widgets.models import model

__all__ = [
    "INPUTS",
    "QUANTITIES",
    "AnyOf",
    "Arrow",
    "Axis",
    "Choice",
    "Computed",
    "Explorer",
    "Group",
    "Handle",
    "Line",
    "Mistake",
    "Panel",
    "Points",
    "Polygon",
    "Scene",
    "Table",
    "Text",
    "Value",
    "Values",
    "Working",
    "button",
    "column_menu",
    "exercise",
    "fixed",
    "from_table",
    "judge",
    "menu",
    "model",
    "number",
    "slider",
    "toggle",
]
