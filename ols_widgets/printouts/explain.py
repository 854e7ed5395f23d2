"""Where each number on a printout comes from.

A recipe names other numbers by their keys, in braces. They are filled in as printed. In a key, I
and J stand for the places of the number being explained, and K for the place of y.
"""

import re
from collections.abc import Mapping

from ols_widgets.core import influence, moments
from ols_widgets.core.fit import Fit
from ols_widgets.tables import number

RECIPES = {
    "n": "n is the number of observations used",
    "se": "Standard error = s √aⱼⱼ, with aⱼⱼ from the diagonal of (X'X)⁻¹: {s} × √{inv:I:I}",
    "t": "t = estimate / standard error = {b:I} / {se:I}",
    "p": "The chance of a t beyond ±|{t:I}| if β were 0, with {error_df} degrees of freedom",
    "cov": "Covariance = MSE × the same entry of (X'X)⁻¹, from (3.19): {s2} × {inv:I:J}",
    "s": "s = √(e'e / (n − k)), the root of (3.22): √({residual_ss} / ({n} − {k}))",
    "s2": "MSE = s² = e'e / (n − k), equation (3.22): {residual_ss} / {error_df}",
    "r2": "R² = explained / total sum of squares, equation (3.24): {explained_ss} / {total_ss}",
    "r2_uncentered": "Uncentred R² = 1 − e'e / y'y = 1 − {residual_ss} / {xtx:K:K}",
    "r2_adjusted": "Adjusted R², equation (3.25): "
    "1 − ({residual_ss} / ({n} − {k})) / ({total_ss} / ({n} − 1))",
    "r2_uncentered_adjusted": "Under NOINT, adjusted R² sets s² against y'y / n: "
    "1 − ({residual_ss} / ({n} − {k})) / ({xtx:K:K} / {n})",
    "total_ss": "Total sum of squares = y'Ny = y'y − n ȳ² = {xtx:K:K} − {n} × {mean}²",
    "model_ms": "Mean square = sum of squares / DF = {model_ss} / {model_df}",
    "error_df": "Error DF = n − k = {n} − {k}",
    "total_df": "Total DF = model DF + error DF = {model_df} + {error_df}",
    "model_df": "Model DF is the number of coefficients, not counting that of a column of ones",
    "F": "F = model mean square / MSE = {model_ms} / {s2}",
    "F_p": "The chance of an F above {F} if each β that the model DF counts were 0, "
    "with {model_df} and {error_df} degrees of freedom",
    "mean": "The mean of y over the {n} observations",
    "cv": "Coefficient of variation = 100 s / ȳ = 100 × {s} / {mean}",
    "y": "The observed y of this row",
    "e": "Residual = y − ŷ, equation (3.5): {y:I} − {y_hat:I}",
    "student": "Residual over its standard error, from (3.23): {e:I} / ({s} × √(1 − {h:I}))",
    "rstudent": "As the student residual r, but with s from the other rows: "
    "{student:I} × √(({error_df} − 1) / ({error_df} − {student:I}²))",
    "cook": "Cook's D = r² h / (k (1 − h)) = {student:I}² × {h:I} / ({k} × (1 − {h:I}))",
    "dffits": "The pull of this row on its own ŷ, in standard errors: "
    "{rstudent:I} × √({h:I} / (1 − {h:I}))",
    "covratio": "det(COVB) without this row over det(COVB) with it: "
    "(({error_df} − {student:I}²) / ({error_df} − 1))^{k} / (1 − {h:I})",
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


def explain(fit: Fit, key: str, printed: Mapping[str, str]) -> tuple[str, list[str]]:
    """A sentence on the number with this key, and the keys of the numbers that it came from."""
    kind, *places = key.split(":")
    i = int(places[0]) if places else 0
    j = int(places[1]) if len(places) > 1 else 0
    recipe = RECIPES.get(kind) or _recipe(fit, kind, i, j)
    sources = []

    def fill(match: re.Match[str]) -> str:
        source = match[1].replace("I", str(i)).replace("J", str(j)).replace("K", str(fit.k))
        sources.append(source)
        text = printed.get(source) or _unprinted(fit, source)
        return f"({text})" if text.startswith("-") else text

    sentence = re.sub(r"\{([\w:]+)\}", fill, recipe)
    names = [*fit.names, fit.sample.y_name]
    sentence = re.sub(r"<(\d+)>", lambda match: names[int(match[1])], sentence)
    return f"{sentence} → {printed[key]}.", sources


def _unprinted(fit: Fit, key: str) -> str:
    """A number that a recipe needs and this printout leaves out."""
    kind, *places = key.split(":")
    if kind == "inv":
        return number(fit.xtx_inv[tuple(map(int, places))], 7)
    return number(moments.means(fit)[-1] if kind == "mean" else getattr(fit, kind), 7)


def _pair(kind: str, i: int, j: int) -> str:
    return "{" + pair_key(kind, i, j) + "}"


def _recipe(fit: Fit, kind: str, i: int, j: int) -> str:
    """The recipes that depend on the model. <j> stands for the name of column j."""
    k, columns = fit.k, range(fit.k)
    fitted_ss = " + ".join(f"{{b:{m}}} × {_pair('xtx', m, k)}" for m in columns)
    match kind:
        case "xtx":
            ones = fit.ones_column
            factors = " × ".join(f"<{m}>" for m in (i, j) if m != ones) or "1 × 1"
            return f"The sum of {factors} over all {{n}} observations"
        case "r":
            return (
                f"The correlation of <{i}> and <{j}>: the cross products {_pair('xtx', i, j)}, "
                f"{_pair('xtx', i, i)} and {_pair('xtx', j, j)} are first taken about the means, "
                "then the first is divided by the root of the product of the others"
            )
        case "inv":
            terms = " + ".join(f"{_pair('xtx', i, m)} × {_pair('inv', m, j)}" for m in columns)
            return f"X'X (X'X)⁻¹ = I, so this entry must make {terms} equal {int(i == j)}"
        case "b":
            terms = " + ".join(f"{_pair('inv', i, m)} × {_pair('xtx', m, k)}" for m in columns)
            return f"b = (X'X)⁻¹X'y, equation (3.9). The row for <{i}>, unrounded: {terms}"
        case "residual_ss":
            return (
                f"e'e (book: SSR, SAS: SSE) = y'y − b'X'y, unrounded: {{xtx:K:K}} − ({fitted_ss})"
            )
        case "model_ss" if fit.ones_column is None:
            return f"Under NOINT, the model sum of squares is b'X'y = {fitted_ss}"
        case "explained_ss" | "model_ss" if fit.has_constant:
            return "Explained sum of squares (book: SSE, SAS: Model) = {total_ss} − {residual_ss}"
        case "explained_ss":
            return "b'X'NXb. Without a constant it is not {total_ss} − {residual_ss}"
        case "y_hat":
            terms = " + ".join(f"{{b:{m}}} × {number(fit.X[i, m], 7)}" for m in columns)
            return f"ŷ = this row of X times b, equation (3.14): {terms}"
        case "h":
            row = ", ".join(number(value, 7) for value in fit.X[i])
            inverse = "; ".join(", ".join(_pair("inv", a, b) for b in columns) for a in columns)
            return f"Hat diagonal = x'(X'X)⁻¹x, with x' = ({row}) and (X'X)⁻¹ = [{inverse}]"
    # What is left is dfbetas, of column i and row j.
    change = number(influence.change_in_b(fit.basis, j, fit.e[j], fit.leverage[j])[i], 7)
    return (
        f"The pull of this row on the coefficient of <{i}>, in standard errors from the other "
        f"rows: {change} / ({{se:I}} × {{student:J}} / {{rstudent:J}})"
    )
