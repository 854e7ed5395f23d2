"""Whose data a submission is marked on. Gradescope knows its senders' addresses, but no ids."""

from dataclasses import dataclass

from ols_widgets.assignments.ids import PLACEHOLDER, normal_id
from ols_widgets.grading.lms.roster import ID_COLUMNS, Roster


@dataclass(frozen=True)
class Identity:
    """`warning` is for the student at once, and `doubt` is for the instructor."""

    seed_id: str
    warning: str = ""
    doubt: str = ""


def ids_only(roster: Roster) -> list[list[str]]:
    """A roster's rows without names and marks, or none if no address could be looked up in it."""
    columns = [key for key in ID_COLUMNS if key in roster.keys]
    rows = [[student.row[key] for key in columns] for student in roster.students]
    return [columns, *rows] if any("@" in cell for row in rows for cell in row) else []


def identify(typed: str, senders: list[str], roster: Roster | None) -> Identity:
    """An id counts if it is a sender's own, or if nothing shows that it is not.

    A student on the roster is told the same for a classmate's id as for a mistyped one.
    """
    if not senders:  # as in the instructor's own test
        return Identity(typed or PLACEHOLDER)
    known = [student for sender in senders if roster and (student := roster.find(sender))]
    is_listed = roster is not None and roster.find(typed) is not None
    own = {alias for student in known for alias in student.aliases}
    if not is_listed:  # Anyone can have an address that begins with a classmate's id.
        own |= {normal_id(form) for one in senders for form in (one, one.partition("@")[0])}
    if typed in own:
        return Identity(typed)

    own_id, who = normal_id(known[0].id if known else senders[0]), " and ".join(senders)
    advice = (
        f"so you are marked on the data and questions of {own_id}. Type that id in STUDENT_ID, "
        "work through the notebook again, and submit it. If that id is wrong, tell your instructor."
    )
    if not typed:
        return Identity(own_id, f"STUDENT_ID is not filled in, {advice}")
    seen = f"{who} typed the id {typed[:60]}"
    are_all_ids_known = len(known) == len(senders) and all(one.has_number for one in known)
    if is_listed or "@" in typed or are_all_ids_known:
        whose = "a classmate’s" if is_listed else "not their own"
        warning = f"{typed[:60]} is not known as the id of {who}, {advice}"
        if roster and not known:  # The fault may well be the roster's.
            warning = (
                f"{who} is not on the class list, so your id cannot be confirmed. Tell your "
                "instructor, or you will be marked on other data than you worked with."
            )
        return Identity(own_id, warning, f"{seen}, which is {whose}. Marked on {own_id}'s data.")
    doubt = (
        f"{seen}, and was marked on its data. Nothing shows that it is their own: write the "
        "bundle with a --roster that has their address and id, and regrade."
    )
    return Identity(typed, doubt=doubt)
