"""`ols.read` on files as people save them, beside `pandas.read_csv` told how each is laid out."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import ols_widgets as ols
from benchmarks.timing import duration, header, row, side_by_side

# A new process inherits its parent's ru_maxrss, and Linux's VmHWM starts afresh.
PEAK = """
import sys, ols_widgets as ols, pandas as pd
{call}
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def files(megabytes: int) -> Iterator[tuple[str, str, dict[str, object]]]:
    """What each file is, its text, and the arguments that `read_csv` needs for it."""
    rng, n = np.random.default_rng(0), 14_500 * megabytes
    table = pd.DataFrame(rng.normal(50, 10, (n, 10)).round(3)).add_prefix("v")
    clean = table.to_csv(index=False)
    yield "clean", clean, {}
    yield "a title", "Survey of households\n\n" + clean, {"skiprows": 2}
    yield "a footnote", clean + "Source: the national accounts\n", {"nrows": n}
    prices = [f"${price:,.2f}" for price in rng.uniform(100, 9000, n)]
    yield "a currency column", table.assign(v9=prices).to_csv(index=False), {}
    towns = rng.choice(["Leeds", "New York", "Köln"], n)
    gaps = table.mask(rng.random(table.shape) < 0.05).assign(v0=towns)
    yield "text and NA", gaps.to_csv(index=False, na_rep="NA"), {}
    german = clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    yield "decimal commas, CRLF", german, {"sep": ";", "decimal": ","}
    euros = [f"{price:,.2f} €".translate({44: ".", 46: ","}) for price in rng.uniform(1, 9000, n)]
    how = {"sep": ";", "decimal": ","}
    yield "decimal commas, euros", table.assign(v9=euros).to_csv(index=False, **how), how
    quoted = table.assign(v0=towns).to_csv(index=False, quoting=csv.QUOTE_ALL)
    yield "a title, all quoted", "Survey of households\n" + quoted, {"skiprows": 1}
    firms = rng.choice([f"Firm {i}" for i in range(3000)], n)
    texts = table.iloc[:, :6].assign(id=[f"P{i:07}" for i in range(n)], town=towns, firm=firms)
    yield "a footnote, much text", texts.to_csv(index=False) + "Source: a survey\n", {"nrows": n}
    yield "spaces", clean.replace(",", " "), {"sep": r"\s+"}
    wide = pd.DataFrame(table.to_numpy().reshape(-1, 500)).add_prefix("v")
    yield "500 columns", wide.to_csv(index=False), {}


def peak(call: str) -> str:
    """The most memory that a new process holds, with Python and pandas, while it makes a call."""
    if sys.platform != "linux":
        return "not measured"
    kilobytes = subprocess.check_output([sys.executable, "-c", PEAK.format(call=call)])
    return f"{int(kilobytes) * 1024 / 1e6:.0f} MB"


def main() -> None:
    header("File", "`read`", "`read_csv`", "Ratio", "Our peak memory", "Its peak memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for megabytes in (5, 50):
            for what, text, how in files(megabytes):
                path.write_bytes(text.encode())
                us, them = side_by_side(partial(ols.read, path), partial(pd.read_csv, path, **how))
                calls = f"ols.read({str(path)!r})", f"pd.read_csv({str(path)!r}, **{how})"
                what = f"{path.stat().st_size / 1e6:.0f} MB, {what}"
                row(what, duration(us), duration(them), f"{them / us:.2f}×", *map(peak, calls))
