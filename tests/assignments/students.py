"""Simulated students for the bundled sets. Like real ones, they know only what their questions say.

Each set's function reads those words, and gives a cell for each question. The cells go through
`b_of`, `e_of` and `inv`, which each of the `METHODS` defines in its own way.
"""

import re

import numpy as np

from ols_widgets.assignments.script import KeyAnswers
from ols_widgets.grading.examiner import examining
from ols_widgets.grading.notebooks import Cell

METHODS = {
    "inverse": """
inv = np.linalg.inv
def b_of(X, y): return inv(X.T @ X) @ X.T @ y
def e_of(X, y): return y - X @ b_of(X, y)""",
    "decompositions": """
from numpy.linalg import lstsq, pinv as inv, qr
def b_of(X, y): return lstsq(X, y)[0]
def e_of(X, y):
    Q, _ = qr(X)
    return y - Q @ (Q.T @ y)""",
    "loops": """
def inv(A):
    rows = np.c_[A, np.eye(len(A))]
    for j in range(len(A)):
        rows[j] /= rows[j, j]
        for i in range(len(A)):
            if i != j: rows[i] -= rows[i, j] * rows[j]
    return rows[:, len(A):]
def b_of(X, y):
    b = inv(X.T @ X) @ [sum(column * y) for column in X.T]
    assert len(b) == len(ols.fit(X, y).b)
    return b
def e_of(X, y): return np.array([y[i] - X[i] @ b for b in [b_of(X, y)] for i in range(len(y))])""",
}
RIGHT_OPTIONS = re.compile(
    r"2\.54|100 - x|\*\* \$x_i - \\bar x\$|- x_i\^2"
    r"|\$He\$|\$M\\hat y\$$|\$MX\$|e'Hy"
    r"|Double \$y\$( and \$z\$)?$|Halve \$x\$( and \$z\$)?$"
    r"|y\$ on \$M_Zx\$"
)
RETURNS = {
    "fitted values": "y - e",
    "residuals $y": "e",
    "least value": "e @ e",
    "variances of the": "s2 * (1 - np.diag(X @ G @ X.T))",
    "White's covariance": "white",
    "White's $k$": "np.sqrt(np.diag(white))",
    "values with White's": "b_of(X, y) / np.sqrt(np.diag(white))",
    "standard errors of": "np.sqrt(s2 * np.diag(G))",
    "estimated covariance": "s2 * G",
    "adjusted": "1 - s2 / np.var(y, ddof=1)",
    "calls $SSE$": "n * np.var(y - e)",
    "$R^2$": "1 - np.var(e) / np.var(y)",
}
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"


def questions(paper, student_id):
    """What the student reads, by test, and the right answers, which only typists use."""
    right = KeyAnswers()
    with examining(paper, student_id) as examiner:
        for test in examiner.tests():
            examiner.outcome(test, right)
    return {name: " ".join(text.split(" ")) for name, text in examiner.asked.items()}, right


def notebook(paper, student_id, cells, method=METHODS["inverse"]):
    """The release with these answer cells, and without its widget."""
    answers, handed_in = iter([f"{method}\n{cells[0]}", *cells[1:]]), []
    for cell in paper.blank:
        if cell.name.endswith("_answer"):
            handed_in.append(Cell("code", next(answers), cell.name))
        elif cell.name or "STUDENT_ID" in cell.source:
            handed_in.append(Cell(cell.kind, cell.source.replace("your-id", student_id), cell.name))
    return handed_in


def typed(paper, cells, values):
    """The same cells, with a number typed in for every answer that is one."""
    checks = [paper.parts[test].released for test in paper.tests]
    lines = [
        [f"{name} = {values(name)}" for name in re.findall(r'"(\w+)"', check)] for check in checks
    ]
    return [
        cell if "def any_size" in cell or "choice =" in cell else "\n".join(own)
        for cell, own in zip(cells, lines, strict=True)
    ]


def to_digits(value, digits=4):
    return np.vectorize(lambda x: float(f"{x:.{digits}g}"))(value).tolist()


def _find(pattern, text):
    found = re.search(pattern.replace("#", _NUMBER).replace(" ", r"\s+"), text)
    return found.groups() if len(found.groups()) > 1 else found[1]


def _choice(text, right=RIGHT_OPTIONS):
    (letter,) = (line[4] for line in text.splitlines() if line[:4] == "- **" and right.search(line))
    return f'choice = "{letter}"'


def _function(text):
    returned = next(code for words, code in RETURNS.items() if words in " ".join(text.split()))
    return f"""def any_size(X, y):
    (n, k), e, G = X.shape, e_of(X, y), inv(X.T @ X)
    s2 = e @ e / (n - k)
    white = G @ (X.T * e**2) @ X @ G * n / (n - k)
    return {returned}"""


def _arrays(table, y, xs):
    return f"X = np.column_stack([np.ones(len({table})), {', '.join(xs)}])\ny = np.array({y})"


def ps1(asked):
    def column(words, unit):
        size = {"centimetres": 10, "inches": 25.4, "kilograms": 1000, "pounds": 453.6}[unit]
        return f"birds['{'_'.join(words.split())}_{'g' if 'mass' in words else 'mm'}'] / {size}"

    y, x = (
        column(*found) for found in re.findall(r"\*\*([a-z\s]+?)\sin\s(\w+)\*\*", asked["model"])
    )
    sums = {"x_i": "xtx[0, 1]", "x_i^2": "xtx[1, 1]", "y_i": "xty[0]", "x_i y_i": "xty[1]"}
    total = sums[_find(r"sum (.+?)\$", asked["cross_products"])]
    rule = ", ".join(_find(r"y = (#) \+ (#)x", asked["criterion"]))
    return [
        _arrays("birds", y, [x]),
        f"xtx = X.T @ X\nxty = X.T @ y\ntotal = {total}",
        f"xtx_inv = inv(xtx)\nb = xtx_inv @ xty\npredicted = b @ [1, {_find('x = (#)', asked['estimates'])}]",
        f"misses = y - X @ [{rule}]\ns_rule = misses @ misses\ngradient = -2 * X.T @ misses",
        _function(asked["function"]),
        _choice(asked["rank"]),
    ]


def ps2(asked):
    y, *xs = re.findall(r"`(\w+)`", asked["model"])
    j = 1 + xs.index(_find(r"when `(\w+)`", asked["effects"]))
    times, recoded, plus = _find(r"\$(#) \\times \\text{(\w+)} (#)", asked["new_units"])
    m = 1 + xs.index(recoded)
    wanted = {"diagonal": "np.diag(H)", "$M$": "np.eye(len(X)) - H", "$H$": "H"}
    returned = next(code for words, code in wanted.items() if words in asked["function"])
    return [
        _arrays("staff", f"np.log(staff['{y}'])", [f"staff['{x}']" for x in xs])
        + "\nb = b_of(X, y)",
        f"effect = 100 * b[{j}]\neffect_alone = 100 * b_of(X[:, [0, {j}]], y)[1]",
        "H = X @ inv(X.T @ X) @ X.T\nM = np.eye(60) - H\ny_hat = H @ y\ne = M @ y",
        f"A = np.eye(3)\nA[0, {m}], A[{m}, {m}] = {plus}, {times}\nb_star = inv(A) @ b",
        f"def any_size(X):\n    H = X @ inv(X.T @ X) @ X.T\n    return {returned}",
        _choice(asked["orthogonality"]),
    ]


def ps3(asked):
    y, *xs = re.findall(r"`(\w+)`", asked["variance"])
    c = ", ".join(_find(r"\$(#)b_2 \+ (#)b_3", asked["covariance"]))
    pattern = r"first (#) birds and (#) for the last (\d+)\. For the coefficient of `(\w+)`"
    first, weight, last, focus = _find(pattern, asked["gauss_markov"])
    j = 1 + xs.index(focus)
    return [
        _arrays("birds", f"birds['{y}']", [f"birds['{x}']" for x in xs])
        + "\ne = e_of(X, y)\ns2 = e @ e / (24 - X.shape[1])\ns = s2**0.5",
        "G = inv(X.T @ X)\ncov = s2 * G\nse = np.sqrt(np.diag(cov))\n"
        f"c = np.array([0, {c}])\nse_change = np.sqrt(c @ cov @ c)",
        "leverage = np.diag(X @ inv(X.T @ X) @ X.T)\nvar_e = s2 * (1 - leverage)",
        f"W = np.diag([1] * {first} + [{weight}] * {last})\nA = inv(X.T @ W @ X) @ X.T @ W\n"
        f"variance_ratio = (A @ A.T)[{j}, {j}] / inv(X.T @ X)[{j}, {j}]",
        _function(asked["function"]),
        _choice(asked["units"]),
    ]


def ps4(asked):
    rows = [line.split() for line in asked["printout"].splitlines()]
    ones, inverse_ones, intercept = (
        row[1:] for row in rows if row[:1] == ["INTERCEP"] and row[1] != "DBH"
    )
    dbh, inverse_dbh, slope = (row[1:] for row in rows if row[:1] == ["DBH"])
    weight, border = (row[1:] for row in rows if row[:1] == ["WEIGHT"])
    last = {row[0]: row[-1] for row in rows if row}
    formulas = {
        last["Model"]: "sst - sse",
        last["C"]: "sst",
        last["Error"]: "mse",
        last["Root"]: "mse**0.5",
        last["R-square"]: "1 - sse / sst",
        last["Adj"]: "1 - mse / (sst / 24)",
        **{row[1]: f"se[{j}]" for j, row in enumerate([intercept, slope])},
        **{row[2]: f"b[{j}] / se[{j}]" for j, row in enumerate([intercept, slope])},
    }
    level, which = _find(r"(#) per cent.*the \*\*(\w+)", asked["intervals"].replace("\n", " "))
    j, other = int(which == "slope"), int("y_i" in asked["sums"])
    changes = {
        "every DBH by": "error of DBH",
        "every WEIGHT by": "Root MSE",
        "to every DBH": "error of INTERCEP",
        "to every WEIGHT": "T for INTERCEP",
    }
    changed = next(entry for words, entry in changes.items() if words in asked["changes"])
    return [
        f"G = np.array([[{', '.join(inverse_ones[:2])}], [{', '.join(inverse_dbh[:2])}]])\n"
        f"b = np.array([{border[0]}, {border[1]}])\nsse = {border[2]}\nmse = sse / 23\n"
        f"sst = {weight[2]} - {weight[0]}**2 / 25\nse = np.sqrt(mse * np.diag(G))\n"
        + "\n".join(f"{cell[1]} = {code}" for cell, code in formulas.items() if cell[0] == "["),
        f"spread = {dbh[1 + other]} - {ones[1]} * {ones[1 + other]} / 25",
        f"from scipy import stats\nmargin = stats.t.ppf(0.5 + {level} / 200, 23) * se[{j}]\n"
        f"interval = [b[{j}] - margin, b[{j}] + margin]",
        f"c = np.array([1, {_find(r'is ..(#)', asked['combination'])}])\n"
        "mean_weight = c @ b\nse_mean = np.sqrt(mse * c @ G @ c)",
        _function(asked["function"]),
        _choice(asked["changes"], re.compile(changed)),
    ]


def ps5(asked):
    y, *xs = re.findall(r"`(\w+)`", asked["model"])
    claims = re.findall(
        rf"`(\w+)`\s+is\s+\*\*({_NUMBER})", asked["one_claim"] + asked["two_claims"]
    )
    (j, r), (u, r_u), (v, r_v) = ((1 + xs.index(name), value) for name, value in claims)
    level, new = (
        _find(r"(#) per cent", asked["prediction"]),
        re.findall(r"= (\d+)", asked["prediction"]),
    )
    m = 1 + xs.index(_find(r"`(\w+)`", asked["own_part"]))
    product = " * ".join(f"staff['{name}']" for name in re.findall(r"`(\w+)`", asked["product"]))
    return [
        _arrays("staff", f"np.log(staff['{y}'])", [f"staff['{x}']" for x in xs])
        + "\nb = b_of(X, y)\ne = y - X @ b\ndf = 120 - X.shape[1]\ns2 = e @ e / df\nG = inv(X.T @ X)",
        f"from scipy import stats\nt_claim = (b[{j}] - {r}) / np.sqrt(s2 * G[{j}, {j}])\n"
        "p_claim = 2 * stats.t.sf(abs(t_claim), df)",
        f"left = e_of(X[:, [0, {j}]], y - {r_u} * X[:, {u}] - {r_v} * X[:, {v}])\n"
        "restricted_ss = left @ left\nF = (restricted_ss - e @ e) / 2 / s2\np_joint = stats.f.sf(F, 2, df)",
        f"new = np.array([1, {', '.join(new)}])\n"
        f"margin = stats.t.ppf(0.5 + {level} / 200, df) * np.sqrt(s2 * (1 + new @ G @ new))\n"
        "interval = [new @ b - margin, new @ b + margin]",
        f"own_part = e_of(np.delete(X, {m}, axis=1), X[:, {m}])\nvif = X[:, {m}].var() / np.mean(own_part**2)",
        f"t_product = ols.fit(np.c_[X, {product}], y).robust('HC1').t[-1]",
        _function(asked["function"]),
        _choice(asked["partialling"]),
    ]


SETS = {"ps1": ps1, "ps2": ps2, "ps3": ps3, "ps4": ps4, "ps5": ps5}
