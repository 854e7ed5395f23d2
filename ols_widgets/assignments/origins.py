"""What went into a value, and which things a question to be worked by hand does not allow."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

# In these dotted paths, "ps" is the assignment.
REGRESSES = re.compile(
    r"(ols_widgets(?!\.(load|read|exercise|drill|assignment)$)"
    r"|ps(?!\.(data|table|vary|check|ask|name|student_id)\b)"
    r"|(statsmodels|sklearn)(?!.*\.(add_constant|add_trend|preprocessing|datasets)\b)"
    r"|linearmodels|pingouin|pyfixest|rpy2"
    r"|(scipy|statistics)\b.*\.(linregress|curve_fit|odr|linear_regression))\b"
)
# What can reach any value without naming it.
UNTRACEABLE = re.compile(
    r"(eval|exec|__import__|globals|locals|vars|get_ipython|importlib|sys\.modules|__main__"
    r"|Out|_oh|_+\d*)\b"
)
ROUNDING = {"round", "around", "rint"}
_RANDOM = re.compile(r"(numpy\.)?random\b|.*\.rvs$")


@dataclass(frozen=True)
class Origin:
    """What went into a value.

    barred: the first thing that is not allowed by hand, as the student wrote it, or "".
    through: the variables on the way. typed: the numbers that stand in the code.
    parts: those of a table's added columns, or of the items of a dict or tuple, by key.
    rest: that of any other key, if it is not the whole's.
    """

    barred: str = ""
    has_data: bool = False
    is_random: bool = False
    is_rounded: bool = False
    through: frozenset[str] = frozenset()
    typed: frozenset[float] = frozenset()
    parts: Mapping[object, "Origin"] = field(default_factory=dict)
    rest: "Origin | None" = None

    def __or__(self, other: "Origin") -> "Origin":
        """This value and each of its parts, once the other has gone into them too."""
        parts = {key: part | other for key, part in self.parts.items()}
        return replace(merged([self, other]), parts=parts, rest=self.rest and self.rest | other)

    def at(self, key: object) -> "Origin":
        """A library's fit may stand in one column, for a check, and leave the others alone."""
        return self.parts.get(key) or self.rest or merged([self])

    def with_part(self, key: object, part: "Origin") -> "Origin":
        rest = self.rest or merged([self])
        return replace(merged([self, part]), parts={**self.parts, key: part}, rest=rest)

    @property
    def objection(self) -> str:
        """The end of a sentence on why this is not work by hand."""
        if re.fullmatch(r"_[A-Za-z]\w*", self.barred):
            return f"uses {self.barred}, which is the set-up's own. Type what your question says"
        return f"must be worked by hand, with NumPy, but it comes from {self.barred}"


def merged(origins: Iterable[Origin]) -> Origin:
    """The origin of a value that is made from all of these."""
    parts = list(origins)
    return Origin(
        next((part.barred for part in parts if part.barred), ""),
        any(part.has_data for part in parts),
        any(part.is_random for part in parts),
        any(part.is_rounded for part in parts),
        frozenset().union(*(part.through for part in parts)),
        frozenset().union(*(part.typed for part in parts)),
    )


def made_of(parts: Mapping[object, Origin]) -> Origin:
    return replace(merged(parts.values()), parts=parts)


def origin_of_path(path: str, written: str) -> Origin:
    """That of something imported or built in, such as numpy.random.normal."""
    is_barred = REGRESSES.match(path) or UNTRACEABLE.match(path)
    return Origin(
        barred=written if is_barred else "",
        has_data=path.startswith("ps.data"),
        is_random=bool(_RANDOM.match(path)),
        is_rounded=path.rpartition(".")[2] in ROUNDING,
    )
