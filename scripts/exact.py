"""Least squares in exact fractions, and NIST's test sets: the yardsticks for accuracy."""

import math
import re
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np

NIST = Path(__file__).parents[2] / "shared" / "reference" / "nist"
NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{i}" for i in range(1, 6)]


def exact_fit(X, y):
    """The solution for these floats by Gauss–Jordan elimination, rounded only at the end."""
    X, y = (np.frompyfunc(Fraction, 1, 1)(np.asarray(part, dtype=float)) for part in (X, y))
    n, k = X.shape
    table = np.hstack([X.T @ X, np.eye(k, dtype=int).astype(object)])
    for j in range(k):
        row = table[j] / table[j, j]
        table -= np.outer(table[:, j], row)
        table[j] = row
    inverse = table[:, k:]
    b = inverse @ (X.T @ y)
    e = y - X @ b
    s2 = e @ e / (n - k)
    fitted, centred = y - e - (y - e).sum() / n, y - y.sum() / n
    return SimpleNamespace(
        b=b.astype(float),
        e=e.astype(float),
        s=math.sqrt(s2),
        se=np.sqrt((s2 * inverse.diagonal()).astype(float)),
        leverage=((X @ inverse) * X).sum(axis=1).astype(float),
        r2=float(fitted @ fitted / (centred @ centred)),
    )


def nist(name, folder=NIST):
    """X, y, and the certified b, standard errors and s."""
    text = (folder / f"{name}.dat").read_text()
    first, last = map(int, re.search(r"Data +\(lines (\d+) to (\d+)\)", text).groups())
    data = np.loadtxt(text.splitlines()[first - 1 : last])
    powers, b, se = np.array(re.findall(r"^ +B(\d+) +(\S+) +(\S+) *$", text, re.M), float).T
    s = float(re.search(r"Standard Deviation +([-\d]\S*)", text)[1])
    X = data[:, 1:] ** powers if data.shape[1] == 2 else np.c_[np.ones(len(data)), data[:, 1:]]
    return X, data[:, 0], SimpleNamespace(b=b, se=se, s=s)


def digits(values, truth):
    """The fewest correct digits among the values, at most 15."""
    error = np.max(np.abs(np.subtract(values, truth)) / np.where(truth, np.abs(truth), 1))
    return float(np.clip(-np.log10(max(error, 1e-15)), 0, 15))
