"""Exercises, drills, and the named mistakes behind their feedback."""

from ols_widgets.exercises.drills import drill
from ols_widgets.exercises.library import contents, exercise

__all__ = ["contents", "drill", "exercise"]
