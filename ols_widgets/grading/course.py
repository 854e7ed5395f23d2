"""The course folder: nbgrader's layout, with a manifest that records the format's version."""

import json
from dataclasses import asdict
from pathlib import Path

from ols_widgets.errors import DataError
from ols_widgets.grading.paper import Result

FORMAT = 1


def write(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, so that an interruption loses nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


class Course:
    """Where one assignment's files are in a course folder."""

    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root.resolve(), name
        self.source = self.root / "source" / name / f"{name}.ipynb"
        self.release = self.root / "release" / name / f"{name}.ipynb"
        self.gradebook = self.root / "gradebook.db"
        self._manifest = self.root / "ols-widgets.json"
        self.assigned = self._read_manifest()  # A hash of each assignment's source, by name.

    def folders(self) -> list[Path]:
        """All that is the course's own, as against other files that lie in its folder."""
        names = ("source", "release", "submitted", "autograded", "feedback", "grades")
        return [self.gradebook, self._manifest, *(self.root / name for name in names)]

    def submitted(self, student_id: str) -> Path:
        return self.root / "submitted" / student_id / self.name / f"{self.name}.ipynb"

    def autograded(self, student_id: str) -> Path:
        return self.root / "autograded" / student_id / self.name / f"{self.name}.ipynb"

    def feedback(self, student_id: str) -> Path:
        return self.root / "feedback" / student_id / self.name / f"{self.name}.html"

    def grades(self, ending: str) -> Path:
        return self.root / "grades" / f"{self.name}{ending}"

    def record_source(self, fingerprint: str) -> None:
        """Note that this version of the source has been checked and released."""
        self.assigned[self.name] = fingerprint
        write(
            self._manifest, json.dumps({"format": FORMAT, "assignments": self.assigned}, indent=1)
        )

    def save(self, result: Result) -> None:
        """Store a result. This comes last for each student, so it means that all else is done."""
        path = self.autograded(result.student_id).with_name("result.json")
        write(path, json.dumps(asdict(result)))

    def results(self) -> dict[str, Result]:
        """Every stored result, by student. A damaged one is left out, and so is marked again."""
        results = {}
        for path in self.root.glob(f"autograded/*/{self.name}/result.json"):
            try:
                results[path.parents[1].name] = Result.from_json(json.loads(path.read_bytes()))
            except (ValueError, TypeError, KeyError):
                continue
        return results

    def _read_manifest(self) -> dict[str, str]:
        if not self._manifest.exists():
            return {}
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["format"] <= FORMAT:
                return dict(manifest["assignments"])
        except (ValueError, TypeError, KeyError):
            raise DataError(
                f"{self._manifest} is damaged. Delete it and assign each source again: "
                "no marks are kept in it."
            ) from None
        raise DataError(
            f"{self.root} is in format {manifest['format']}, from a later ols-widgets than this "
            f"one, which reads format {FORMAT}. Upgrade ols-widgets."
        )
