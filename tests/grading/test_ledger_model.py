"""A term as a random sequence of events, against a model of what anyone would expect."""

import json
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ols_widgets.grading.gradebook import Gradebook
from tests.grading import quiz
from tests.grading.helpers import command, mark_by_hand, read_csv
from tests.grading.quiz import answers, grade_quiz
from tests.grading.stand_ins import as_text

STUDENTS = st.sampled_from(["l1", "l2"])
# Whether the mean is right, and the essay.
VERSIONS = st.tuples(st.booleans(), st.sampled_from(["Essay A.", "Essay B."]))


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """Stop dead just before that many changes have been made to files or to the gradebook."""
    steps = iter(range(step))

    def counted(change):
        def run(*args, **kwargs):
            if next(steps, None) is None:
                raise Killed
            return change(*args, **kwargs)

        return run

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for owner, name in (Path, "replace"), (Path, "unlink"), (Gradebook, "set_shown"):
            patch.setattr(owner, name, counted(getattr(owner, name)))
        yield


class Record:
    """One student: the versions in the order first seen, and the points entered for each answer."""

    def __init__(self):
        self.versions, self.essays, self.overrules, self.queued = [], {}, {}, {}

    def take_in(self, version):
        if version in self.versions:
            return
        before = self.versions[-1][0] if self.versions else None
        was_by_hand = self.overrules.get(before) is not None or self.queued.get(before, False)
        self.queued.setdefault(version[0], was_by_hand)
        self.versions.append(version)

    def expected(self, sum_points, essay_points):
        """The automatic points, the total, and whether that is final."""
        is_right, essay = self.versions[-1]
        overrule, marked = self.overrules.get(is_right), self.essays.get(essay)
        holds = marked is not None and marked <= essay_points
        total = (
            (2 * is_right if overrule is None else overrule) + sum_points + (marked if holds else 0)
        )
        return 2 * is_right + sum_points, total, holds and not self.queued[is_right]


class Term(RuleBasedStateMachine):
    def __init__(self, assigned):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.course = shutil.copytree(assigned, self.home / "course")
        self.records = {"l1": Record(), "l2": Record()}
        self.inbox, self.points, self.has_numbers = {}, (4, 4), False

    def teardown(self):
        shutil.rmtree(self.home)

    def id_of(self, login):
        return login.replace("l", "s") if self.has_numbers else login

    @initialize(first=VERSIONS, second=VERSIONS)
    def open_the_term(self, first, second):
        self.hand_in("l1", first)
        self.hand_in("l2", second)
        self.change_the_roster(False, None)
        self.grade_all(None)

    @rule(login=STUDENTS, version=VERSIONS)
    def hand_in(self, login, version):
        self.inbox[login] = version
        answers(login, version[0], essay=version[1]).save(self.home / "in" / f"{login}.ipynb")

    kills = st.none() | st.tuples(st.integers(0, 14), STUDENTS, st.integers(0, 4))

    @rule(kill=kills)
    def grade_all(self, kill):
        self.grade(kill, self.inbox, self.home / "in")

    @rule(login=STUDENTS, version=VERSIONS, kill=kills)
    def grade_a_resubmission_alone(self, login, version, kill):
        path = answers(login, version[0], essay=version[1]).save(self.home / "quiz.ipynb")
        self.grade(kill, {login: version}, path)

    @rule(has_numbers=st.booleans(), kill=kills)
    def change_the_roster(self, has_numbers, kill):
        self.has_numbers = has_numbers
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]]
        rows += [[f"N{i}", f"10{i}", f"s{i}" * has_numbers, f"l{i}", "One"] for i in (1, 2)]
        (self.home / "roster.csv").write_text(as_text(rows), encoding="utf-8", newline="")
        self.grade(kill, {}, "--roster", self.home / "roster.csv")

    @rule(points=st.sampled_from([(4, 4), (1, 2)]), kill=kills)
    def correct_the_source(self, points, kill):
        self.points = points
        command(
            "assign",
            quiz.source(*points).save(self.home / "new/quiz.ipynb"),
            "--course",
            self.course,
        )
        self.grade(kill, {})

    @rule(login=STUDENTS, points=st.integers(0, 4))
    def mark_the_essay(self, login, points):
        """The mark is for whatever the formgrader shows, if it shows anything."""
        for folder in (login, login.replace("l", "s")):
            if (copy := self.course / "autograded" / folder / "quiz/quiz.ipynb").exists():
                cells = json.loads(copy.read_bytes())["cells"]
                (essay,) = (cell["source"] for cell in cells if cell["source"].startswith("Essay"))
                mark_by_hand(self.course, folder, "essay", "quiz", manual_score=points)
                self.records[login].essays[essay] = points

    @rule(login=STUDENTS, points=st.none() | st.integers(0, 2))
    def overrule_or_clear(self, login, points):
        mark_by_hand(self.course, self.id_of(login), "mean", "quiz", manual_score=points)
        record = self.records[login]
        is_right = record.versions[-1][0]
        record.overrules[is_right], record.queued[is_right] = points, False

    def grade(self, kill, arriving, *options):
        if kill:
            with killed_at(kill[0]):
                grade_quiz(self.course, *options)
            self.mark_the_essay(*kill[1:])
        rows = grade_quiz(self.course, *options)
        for login, version in arriving.items():
            self.records[login].take_in(version)
        assert list(rows) == [self.id_of(login) for login in self.records]
        sheet = read_csv(self.course / "grades/quiz-canvas.csv")[1:]
        exported = {row["SIS Login ID"]: float(row["quiz"]) for row in sheet}
        for login, record in self.records.items():
            if record.versions:
                auto, total, is_final = record.expected(*self.points)
                row = rows[self.id_of(login)]
                assert (float(row["auto_score"]), float(row["total"])) == (auto, total)
                assert exported.get(login) == (total if is_final else None)
                page = self.course / "feedback" / self.id_of(login) / "quiz/quiz.html"
                assert f"You have {total} of" in page.read_text(encoding="utf-8")


def test_any_term_agrees_with_the_model(assigned, quickly):
    limits = {"max_examples": 15, "stateful_step_count": 20, "deadline": None}
    fixed = settings(
        derandomize=True, database=None, suppress_health_check=list(HealthCheck), **limits
    )
    run_state_machine_as_test(lambda: Term(assigned), settings=fixed)
