"""Students' ids, and the hash by which an id picks its rows."""

import hashlib
import unicodedata

PLACEHOLDER = "your-id"


def normal_id(student_id: object) -> str:
    """An id without the differences of case, width and surrounding space that typing brings."""
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def digest(*parts: object) -> bytes:
    """SHA-256 of the parts, one to a line. Students' data rest on this: it can never change."""
    return hashlib.sha256("\n".join(map(str, parts)).encode()).digest()


def drawn_rows(assignment: str, student_id: str, available: int, wanted: int) -> list[int]:
    """The positions of a student's own rows, in order."""
    shuffled = sorted(range(available), key=lambda row: digest(assignment, student_id, row))
    return sorted(shuffled[:wanted])


def drawn_options(seed: str, student_id: str, label: str, available: int) -> list[int]:
    """The positions of a question's options, in the student's own order."""
    return sorted(range(available), key=lambda place: digest(seed, student_id, label, place))
