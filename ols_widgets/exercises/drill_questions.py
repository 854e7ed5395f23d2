"""The questions that drills draw from.

In braces: the columns i < j and their names xi and xj, k, and a row (from 0) or obs (from 1).
In angle brackets: a number in the printout, by the key of its cell.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Question:
    """A question on a catalogue quantity, or on its `entry` "i", "j", "slope", "upper" or "row".

    `working` is Python that gets the answer from the printout. `hides` lists the cells to blank.
    """

    text: str
    quantity: str
    hint: str
    working: str
    hides: tuple[str, ...] = ()
    entry: str = ""

    def about(self, words: Mapping[str, object]) -> "Question":
        """The question with its braces filled in."""
        return replace(
            self,
            text=self.text.format_map(words),
            hint=self.hint.format_map(words),
            working=self.working.format_map(words),
            hides=tuple(key.format_map(words) for key in self.hides),
        )


_PERCENT = Question(
    "One more unit of `{xj}`, the rest kept fixed, goes with a rise of how many per cent?",
    "percent_effect",
    "a change in a natural logarithm is a relative change.",
    "100 * <b:{j}>",
    entry="j",
)

BOOK = (
    _PERCENT,
    Question(
        "What is the standard error of the regression?",
        "s",
        "it is the root of (3.22), and k counts the constant.",
        "(<residual_ss> / (<n> - {k})) ** 0.5",
        ("s",),
    ),
    Question(
        "What is e'e?",
        "residual_ss",
        "the standard error of the regression is s. Turn (3.22) round.",
        "<s> ** 2 * (<n> - {k})",
        ("residual_ss",),
    ),
    Question(
        "What is R²?",
        "r2",
        "use (3.24), in the form that needs only the sums you can see.",
        "1 - <residual_ss> / <total_ss>",
        ("r2",),
    ),
    Question(
        "What is the adjusted R²?",
        "r2_adjusted",
        "divide each sum of squares by its degrees of freedom, as in (3.25).",
        "1 - (<residual_ss> / (<n> - {k})) / (<total_ss> / (<n> - 1))",
        ("r2_adjusted",),
    ),
    Question(
        "What is the book's SSE?",
        "explained_ss",
        "its E stands for explained, and SST = SSE + SSR.",
        "<total_ss> - <residual_ss>",
        ("explained_ss",),
    ),
    Question(
        "What is SST?",
        "total_ss",
        "it is the explained and the residual part together.",
        "<explained_ss> + <residual_ss>",
        ("total_ss",),
    ),
    Question(
        "What is the unbiased estimate of σ²?",
        "s2",
        "it is (3.22). Is the printout's S.E. a variance?",
        "<residual_ss> / (<n> - {k})",
    ),
    Question(
        "How many standard errors does the coefficient of `{xj}` lie above zero?",
        "t",
        "both numbers are in the row of `{xj}`.",
        "<b:{j}> / <se:{j}>",
        entry="j",
    ),
)

SAS = (
    _PERCENT,
    Question(
        "How many degrees of freedom does the error have?",
        "df",
        "n is in the top left corner of X'X, and k counts the intercept.",
        "<xtx:0:0> - {k}",
        ("error_df",),
    ),
    Question(
        "What is the MSE?",
        "s2",
        "divide SAS's SSE by n − k, as in (3.22).",
        "<residual_ss> / (<xtx:0:0> - {k})",
        ("s2", "s"),
    ),
    Question(
        "What is the standard error of the coefficient of `{xj}`?",
        "se",
        "the MSE times a diagonal entry of (X'X)⁻¹ is a variance.",
        "(<s2> * <inv:{j}:{j}>) ** 0.5",
        ("se:{j}",),
        "j",
    ),
    Question(
        "What is the t-value of `{xj}`?",
        "t",
        "divide the estimate by its standard error.",
        "<b:{j}> / <se:{j}>",
        ("t:{j}",),
        "j",
    ),
    Question(
        "What is the corrected total sum of squares?",
        "total_ss",
        "take (ΣY)²/n off Y'Y. All three are in the first bordered table.",
        "<xtx:{k}:{k}> - <xtx:0:{k}> ** 2 / <xtx:0:0>",
        ("total_ss",),
    ),
    Question(
        "What would the book call SSE?",
        "explained_ss",
        "the book's E stands for explained, and SAS's for error.",
        "<total_ss> - <residual_ss>",
        ("model_ss", "model_ms"),
    ),
    Question(
        "What is R²?",
        "r2",
        "it is the model's share of the corrected total, (3.24).",
        "1 - <residual_ss> / <total_ss>",
        ("r2",),
    ),
    Question(
        "What is the standard error of the difference between the slopes of `{xi}` and `{xj}`?",
        "combination_se",
        "its variance is c'Vc, where V is COVB and c holds a 1 and a −1.",
        "(<cov:{i}:{i}> + <cov:{j}:{j}> - 2 * <cov:{i}:{j}>) ** 0.5",
    ),
    Question(
        "What is the estimated variance of the residual of observation {obs}?",
        "residual_variance",
        "use (3.23), with the MSE for σ² and the hat diagonal for hᵢ.",
        "<s2> * (1 - <h:{row}>)",
        entry="row",
    ),
)

TESTS = (
    Question(
        "What is F for the claim that `{xi}` and `{xj}` both have the coefficient 0?",
        "F",
        "divide the rise in e'e by the number of restrictions, and then by s².",
        "(<restricted_ss> - <residual_ss>) / 2 / (<residual_ss> / (<n> - {k}))",
    ),
    Question(
        "What is the two-sided p-value of `{xi}`?",
        "p",
        "`scipy.stats.t.sf(t, df)` is the chance of exceeding t, which is one tail.",
        "2 * stats.t.sf(abs(<b:{i}> / <se:{i}>), <n> - {k})",
        entry="i",
    ),
    Question(
        "What is the upper limit of the 95 per cent interval for the coefficient of `{xj}`?",
        "confidence_intervals",
        "`scipy.stats.t.ppf(0.975, df)` says how many standard errors to go each way.",
        "<b:{j}> + stats.t.ppf(0.975, <n> - {k}) * <se:{j}>",
        entry="upper",
    ),
    Question(
        "What is the VIF of `{xj}`?",
        "vif",
        "it comes from the R² of `{xj}` on the other regressors, and not from the model's.",
        "1 / (1 - <auxiliary_r2>)",
        entry="slope",
    ),
    Question(
        "What is the t-value of `{xj}` with White's standard error?",
        "robust_t",
        "the estimate stays. Its standard error is the root of White's variance.",
        "<b:{j}> / <robust_variance> ** 0.5",
        entry="j",
    ),
)
