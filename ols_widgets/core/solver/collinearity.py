"""A linear relation between columns, put into words."""

from collections.abc import Sequence

from ols_widgets.core.arrays import Array
from ols_widgets.errors import CollinearityError
from ols_widgets.tables import number


def collinearity_error(c: Array, names: Sequence[str], ones: int | None) -> CollinearityError:
    """The error for column j = len(c) being Σ cᵢxᵢ. `ones` is the column of ones, if any."""
    j = len(c)
    name = names[j]
    weights = {i: float(weight) for i, weight in enumerate(c) if weight}
    if not weights:
        return CollinearityError(f"{name} is zero in every row, so it has no effect. Leave it out.")
    if ones is not None and list(weights) == [ones]:
        return CollinearityError(
            f"{name} is {number(weights[ones], 6)} in every row (to rounding), so its effect "
            f"cannot be told apart from that of {_constant(names[ones])}. Leave {name} out."
        )
    if ones in weights:
        level = weights.pop(ones)
        left = _sum({i: -weight for i, weight in weights.items()} | {j: 1.0}, names)
        times = "" if number(level, 6) == "1" else f"{number(level, 6)} × "
        relation = f"{left} equals {times}{_constant(names[ones])}"
    else:
        relation = f"{name} equals {_sum(weights, names)}"
    spare = names[max(weights)] if j == ones else name
    return CollinearityError(
        f"{relation}, so their effects cannot be told apart. "
        f"Leave one of them out, for instance {spare}."
    )


def _constant(name: str) -> str:
    return "the constant" if name == "constant" else f"the constant ({name})"


def _sum(weights: dict[int, float], names: Sequence[str]) -> str:
    terms = []
    for i, weight in sorted(weights.items(), key=lambda item: item[1] < 0):
        size = number(abs(weight), 6)
        sign = "−" if weight < 0 else "+"
        times = "" if size == "1" else f"{size} × "
        terms.append(f"{sign} {times}{names[i]}")
    return " ".join(terms).removeprefix("+ ")
