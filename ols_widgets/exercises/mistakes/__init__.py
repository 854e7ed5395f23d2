"""The named mistakes. Keys are stored in gradebooks, so they never change.

Messages hold no numbers from the data, so they can be shown without revealing a key. Where two
mistakes in one step give the same value, the one listed first is reported.
"""

from ols_widgets.exercises.mistakes.fitting import FITTING
from ols_widgets.exercises.mistakes.inference import INFERENCE
from ols_widgets.exercises.mistakes.mistake import Mistake
from ols_widgets.exercises.mistakes.testing import TESTING

MISTAKES: dict[str, Mistake] = {
    mistake.key: mistake for mistake in (*FITTING, *INFERENCE, *TESTING)
}

__all__ = ["MISTAKES", "Mistake"]
