"""Where each number on a printout comes from.

A recipe names other numbers by their keys, in braces. In a key, I and J stand for the places of the
number being explained, and K for the place of y. <j> stands for the name of column j.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ols_widgets.core import influence, moments
from ols_widgets.core.fit import Fit
from ols_widgets.printouts.arithmetic import evaluate, gives
from ols_widgets.tables import UNDEFINED, Keyed

MOST_TERMS = 5
_DIGITS = (7, 8, 9, 10, 12, 14, 17)
_SLOT = re.compile(r"\{([^{}]+)\}")


class Recipe(NamedTuple):
    """Words, and a formula as the terms of its sum.

    The formula comes to the number being explained, or else to `target`.
    """

    words: str
    terms: Sequence[str] = ()
    target: str = ""


_FORMULAS = {
    "se": ("Standard error = s √aⱼⱼ, with aⱼⱼ from the diagonal of (X'X)⁻¹", "{s} × √{inv:I:I}"),
    "t": ("t = estimate / standard error", "{b:I} / {se:I}"),
    "cov": ("Covariance = MSE × the same entry of (X'X)⁻¹, from (3.19)", "{s2} × {inv:I:J}"),
    "s": ("s = √(e'e / (n − k)), the root of (3.22)", "√({residual_ss} / ({n} − {k}))"),
    "s2": ("MSE = s² = e'e / (n − k), equation (3.22)", "{residual_ss} / {error_df}"),
    "r2": ("R² = explained / total sum of squares, equation (3.24)", "{explained_ss} / {total_ss}"),
    "r2_uncentered": ("Uncentred R² = 1 − e'e / y'y", "1 − {residual_ss} / {xtx:K:K}"),
    "r2_adjusted": (
        "Adjusted R², equation (3.25)",
        "1 − ({residual_ss} / ({n} − {k})) / ({total_ss} / ({n} − 1))",
    ),
    "r2_uncentered_adjusted": (
        "Under NOINT, adjusted R² sets s² against y'y / n",
        "1 − ({residual_ss} / ({n} − {k})) / ({xtx:K:K} / {n})",
    ),
    "total_ss": ("Total sum of squares = y'Ny = y'y − n ȳ²", "{xtx:K:K} − {n} × {mean}²"),
    "model_ms": ("Mean square = sum of squares / DF", "{model_ss} / {model_df}"),
    "error_df": ("Error DF = n − k", "{n} − {k}"),
    "total_df": ("Total DF = model DF + error DF", "{model_df} + {error_df}"),
    "F": ("F = model mean square / MSE", "{model_ms} / {s2}"),
    "cv": ("Coefficient of variation = 100 s / ȳ", "100 × {s} / {mean}"),
    "e": ("Residual = y − ŷ, equation (3.5)", "{y:I} − {y_hat:I}"),
    "student": ("Residual over its standard error, from (3.23)", "{e:I} / ({s} × √(1 − {h:I}))"),
    "rstudent": (
        "As the student residual r, but with s from the other rows",
        "{student:I} × √(({error_df} − 1) / ({error_df} − {student:I}²))",
    ),
    "cook": ("Cook's D = r² h / (k (1 − h))", "{student:I}² × {h:I} / ({k} × (1 − {h:I}))"),
    "dffits": (
        "The pull of this row on its own ŷ, in standard errors",
        "{rstudent:I} × √({h:I} / (1 − {h:I}))",
    ),
    "covratio": (
        "det(COVB) without this row over det(COVB) with it",
        "(({error_df} − {student:I}²) / ({error_df} − 1))^{k} / (1 − {h:I})",
    ),
}
_WORDS = {
    "n": "n is the number of observations used",
    "p": "The chance of a t beyond ±|{t:I}| if β were 0, with {error_df} degrees of freedom",
    "model_df": "Model DF is the number of coefficients, not counting that of a column of ones",
    "F_p": "The chance of an F above {F} if each β that the model DF counts were 0, "
    "with {model_df} and {error_df} degrees of freedom",
    "mean": "The mean of y over the {n} observations",
    "y": "The observed y of this row",
    "resid_b": "The coefficients of e on X are (X'X)⁻¹X'e, and X'e = 0 by (3.13)",
    "resid_r2": "X explains none of e, since X'e = 0 by (3.13), so R²",
    "resid_r2_uncentered": "X explains none of e, since X'e = 0 by (3.13), so R²",
    "resid_r2_adjusted": "Equation (3.25) charges for {k} coefficients that explain nothing of e",
    "resid_s": "Regressing e on X leaves e as it was, so s is again {s}",
    "resid_residual_ss": "Regressing e on X leaves e as it was, so e'e is again {residual_ss}",
}


def pair_key(kind: str, i: int, j: int) -> str:
    """The key of an entry of a symmetric matrix, which is the same as that of its mirror image."""
    return f"{kind}:{min(i, j)}:{max(i, j)}"


def explain(fit: Fit, key: str, printed: Mapping[str, Keyed]) -> tuple[str, list[str]]:
    """A sentence on the number with this key, and the keys of the numbers that it came from.

    A formula is true as displayed. It has the printed numbers where their digits are enough.
    """
    kind, *places = key.split(":")
    i, j = (*map(int, places), 0, 0)[:2]
    words, terms, target = _recipe(fit, kind, i, j)
    letters = str.maketrans({"I": str(i), "J": str(j), "K": str(fit.k)})
    words, *terms = (_SLOT.sub(lambda s: s[0].translate(letters), t) for t in (words, *terms))
    sources = _SLOT.findall("".join([words, *terms]))

    def fill(text: str, digits: int, is_as_printed: bool) -> str:
        def number(slot: re.Match[str]) -> str:
            cell = printed.get(slot[1])
            value = _unprinted(fit, slot[1]) if cell is None else cell.value
            shown = cell if cell and is_as_printed else _written(value, digits)
            return f"({shown})" if shown.startswith("-") else shown

        return _SLOT.sub(number, text)

    names = [*fit.names, fit.sample.y_name]
    words = re.sub(r"<(\d+)>", lambda match: names[int(match[1])], fill(words, 7, True))
    result = printed[key]
    if result == UNDEFINED:
        return f"{words}. Here it is undefined ({UNDEFINED}).", sources
    if not terms:
        return f"{words} → {result}.", sources
    if len(terms) > MOST_TERMS:
        words += f" (the last number gathers {len(terms) - MOST_TERMS + 1} terms)"
    for is_as_printed, digits in [(True, 7), (True, 10), *((False, d) for d in _DIGITS)]:
        formula = _sum([fill(term, digits, is_as_printed) for term in terms], digits)
        if gives(formula, target or result):
            words += "" if is_as_printed else ", with more digits than are printed"
            if target:
                return f"{words}. {formula} equals {target}, with this entry → {result}.", sources
            return f"{words}: {formula} → {result}.", sources
    return f"{words}. Its terms cancel too nearly to be written out here → {result}.", sources


def _written(value: float, digits: int) -> str:
    text = repr(float(value)).removesuffix(".0") if digits >= 17 else f"{value:z.{digits}g}"
    return text if math.isfinite(value) else UNDEFINED


def _sum(terms: list[str], digits: int) -> str:
    """The terms added up, with the last of a long list gathered into one number."""
    if len(terms) > MOST_TERMS:
        rest = _written(evaluate(" + ".join(terms[MOST_TERMS - 1 :])), digits)
        terms = [*terms[: MOST_TERMS - 1], f"({rest})" if rest.startswith("-") else rest]
    return " + ".join(terms).replace("+ − ", "− ")


def _unprinted(fit: Fit, key: str) -> float:
    """A number that a recipe needs and this printout leaves out."""
    kind, *places = key.split(":")
    at = tuple(map(int, places))
    match kind:
        case "inv":
            return float(fit.xtx_inv[at])
        case "x":
            return float(fit.X[at])
        case "w":  # (X'X)⁻¹x for one row
            return float(fit.basis.T[at[1]] @ fit.basis.Qt[:, at[0]])
        case "change":
            row, column = at
            return float(
                influence.change_in_b(fit.basis, row, fit.e[row], fit.leverage[row])[column]
            )
        case "mean":
            return float(moments.means(fit)[at[0] if at else -1])
    return float(getattr(fit, kind))


def _pair(kind: str, i: int, j: int) -> str:
    return "{" + pair_key(kind, i, j) + "}"


def _recipe(fit: Fit, kind: str, i: int, j: int) -> Recipe:
    if kind in _WORDS:
        return Recipe(_WORDS[kind])
    if kind in _FORMULAS:
        words, formula = _FORMULAS[kind]
        return Recipe(words, [formula])
    k, columns = fit.k, range(fit.k)
    fitted_ss = [f"{{b:{m}}} × {_pair('xtx', m, k)}" for m in columns]
    match kind:
        case "xtx":
            factors = " × ".join(f"<{m}>" for m in (i, j) if m != fit.ones_column) or "1 × 1"
            return Recipe(f"The sum of {factors} over all {{n}} observations")
        case "r":
            xy, xx, yy = (
                f"({_pair('xtx', a, b)} − {{n}} × {{mean:{a}}} × {{mean:{b}}})"
                for a, b in ((i, j), (i, i), (j, j))
            )
            words = f"The correlation of <{i}> and <{j}>, from cross products about the means"
            return Recipe(words, [f"{xy} / √({xx} × {yy})"])
        case "inv":
            order = sorted(columns, key=lambda m: m != i)
            terms = [f"{_pair('xtx', i, m)} × {_pair('inv', m, j)}" for m in order]
            return Recipe("X'X times (X'X)⁻¹ must give I", terms, str(int(i == j)))
        case "b":
            terms = [f"{_pair('inv', i, m)} × {_pair('xtx', m, k)}" for m in columns]
            return Recipe(f"b = (X'X)⁻¹X'y, equation (3.9), in the row for <{i}>", terms)
        case "residual_ss":
            terms = ["{xtx:K:K}", *(f"− {term}" for term in fitted_ss)]
            return Recipe("e'e (book: SSR, SAS: SSE) = y'y − b'X'y", terms)
        case "model_ss" if fit.ones_column is None:
            return Recipe("Under NOINT, the model sum of squares is b'X'y", fitted_ss)
        case "explained_ss" | "model_ss" if fit.has_constant:
            words = "Explained sum of squares (book: SSE, SAS: Model) = total − residual"
            return Recipe(words, ["{total_ss} − {residual_ss}"])
        case "explained_ss":
            return Recipe("b'X'NXb. Without a constant it need not be {total_ss} − {residual_ss}")
        case "y_hat":
            terms = [f"{{b:{m}}} × {{x:I:{m}}}" for m in columns]
            return Recipe("ŷ = this row of X times b, equation (3.14)", terms)
        case "h":
            terms = [f"{{x:I:{m}}} × {{w:I:{m}}}" for m in columns]
            return Recipe("Hat diagonal = this row x' of X, times (X'X)⁻¹x", terms)
    # What is left is dfbetas, of column i and row j.
    words = f"The pull of this row on the coefficient of <{i}>, in the other rows' standard errors"
    return Recipe(words, ["{change:J:I} / ({se:I} × {student:J} / {rstudent:J})"])
