"""The command that grades in the container of deploy/Containerfile."""

from pathlib import Path

# /private is closed to all but root. That holds even where a mounted folder ignores ownership.
COURSE = "/private/course"
BUILD = "docker build -t ols-widgets -f deploy/Containerfile ."
RUN = ["docker", "run", "--rm", "--pull", "never", "--network", "none"]
IS_INSIDE = "OLS_WIDGETS_CONTAINER"  # the environment variable that the image sets


def grade_command(
    name: str, course: Path, submissions: Path | None = None, roster: Path | None = None
) -> list[str]:
    """The words of `grade` in the container, which is shown these files and no others."""
    mounts, words = ["-v", f"{course}:{COURSE}"], ["grade", name]
    for label, option, path in (("in", [], submissions), ("roster", ["--roster"], roster)):
        if path is None:
            continue
        path = path.resolve()
        if path.is_relative_to(course.resolve()):
            inside = f"{COURSE}/{path.relative_to(course.resolve()).as_posix()}"
        else:
            inside = f"/private/{label}/{path.name}"
            mounts += ["-v", f"{path}:{inside}:ro"]
        words += [*option, inside]
    return [*RUN, *mounts, "ols-widgets", *words, "--course", "."]
