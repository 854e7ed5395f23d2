"""A build hook that puts the data, the chapters and the assignments inside the package."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = (
    "data/*.csv",
    "data/README.md",
    "notebooks/[0-9][0-9]_*.ipynb",
    "notebooks/instructor/ps[0-9].ipynb",
)


class WheelFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if version == "editable":  # which reads them from the checkout
            return
        root = Path(self.root)
        for path in (path for pattern in SHIPPED for path in root.glob(pattern)):
            inside = f"ols_widgets/{path.relative_to(root).as_posix()}"
            build_data["force_include"][str(path)] = inside
