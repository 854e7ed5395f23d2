"""What the page's worker calls. Questions and answers are JSON."""

import json
from importlib import import_module

from book.in_page import stand_ins

stand_ins.install()


def answer(question: str) -> str:
    """Call a function in this folder, as in ["widgets.move", name, gesture]."""
    address, *arguments = json.loads(question)
    module, function = address.split(".")
    result = getattr(import_module(f"book.in_page.{module}"), function)(*arguments)
    return json.dumps(result, default=lambda number: number.tolist())
