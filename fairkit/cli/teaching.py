"""The teacher's commands: `slides`, `coursework`, `project`, `exam` and `referee`."""

import argparse
from pathlib import Path
from typing import Any

from fairkit.cli.options import add_source, new_command, read_source
from fairkit.support.errors import InputError
from fairkit.support.paths import written_whole

_SEED = "any text that students cannot guess; the same text gives the same pages"


def add_to(commands: Any) -> None:
    add = new_command(commands, slides).add_argument
    add("lesson", metavar="LESSON", help="its number or name, such as 02 or W1")
    add("--out", metavar="FILE", help="default: <name of the lesson>.slides.html")
    add("--solutions", action="store_true", help="show the exercises solved")

    new_command(commands, coursework).add_argument("folder", metavar="DIR")

    project = commands.add_parser("project", help="Seal the project's rows; certify its encoders.")
    steps = project.add_subparsers(metavar="STEP", required=True)
    step = new_command(steps, seal)
    add_source(step, "roles", "features", "file")
    step.add_argument("--secret", help="decides the halves (default: random, and stored)")
    new_command(steps, certify)

    paper, reports = new_command(commands, exam), new_command(commands, referee)
    paper.add_argument("--lessons", type=_names, metavar="01,02", help="default: all")
    reports.add_argument("--students", type=_names, metavar="ID,ID", required=True)
    for command, folder in [(paper, "exam"), (reports, "referee")]:
        command.add_argument("--seed", metavar="SECRET", required=True, help=_SEED)
        command.add_argument("--out", metavar="DIR", default=folder, help=f"default: {folder}")


def slides(arguments: argparse.Namespace) -> None:
    """Turn a lesson into one HTML file of slides."""
    from fairkit.course.tools.coursework import require_teach_extra

    require_teach_extra("Slides need", "jupytext", "mathjax", "mdit_py_plugins", "sphinx_revealjs")
    from fairkit.course.tools.outline import lesson_to_present
    from fairkit.course.tools.slides import slides as page

    lesson = lesson_to_present(arguments.lesson)
    out = Path(arguments.out or f"{lesson.name}.slides.html")
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise InputError(f"The slides are one web page: give --out a name in .html, not {out}.")
    with written_whole(out) as draft:
        draft.write_text(page(lesson, arguments.solutions), encoding="utf-8")
    print(f"Open {out} in a browser, and use the arrow keys. S opens the speaker's notes.")


def coursework(arguments: argparse.Namespace) -> None:
    """Lay out an nbgrader course folder with the problem sets.

    Files that are already there are kept.
    """
    from fairkit.course.tools.coursework import lay_out, problem_sets

    for path, written in lay_out(arguments.folder).items():
        print("Wrote" if written else "Kept ", path)
    print("\nThese notebooks hold the solutions. To make the students' copies, run in that folder:")
    for source in problem_sets():
        print(f"  nbgrader generate_assignment {source.stem}")
    print("The project uses Adult, unless `fairkit project seal` has been given other data.")
    print("The course's docs/coursework.md says how to collect and grade them.")


def seal(arguments: argparse.Namespace) -> None:
    """Halve other data into open and sealed rows."""
    from fairkit.course.grading.project import Project

    data, project = read_source(arguments), Project(Path())
    project.seal(data, arguments.secret, bool(arguments.assume_independent))
    print(f"{data!r}\nThe students get {project.open_rows}. Keep the folder sealed/ to yourself.")


def certify(arguments: argparse.Namespace) -> None:
    """Certify each file in sealed/encoders, once."""
    from fairkit.course.grading.project import Project

    print(*Project(Path()).certify_all(), sep="\n")
    print("\nReturn the files in sealed/certificates once everybody has handed in an encoder.")


def exam(arguments: argparse.Namespace) -> None:
    """Write an exam paper and its marking scheme."""
    from fairkit.course.assessment.exam import exam_pages

    _hand_out(exam_pages(arguments.seed, arguments.lessons or []), Path(arguments.out).expanduser())


def referee(arguments: argparse.Namespace) -> None:
    """Write reports to referee, and their key."""
    from fairkit.course.assessment.referee import referee_pages

    _hand_out(referee_pages(arguments.seed, arguments.students), Path(arguments.out).expanduser())


def _hand_out(pages: dict[str, str], folder: Path) -> None:
    from fairkit.course.assessment.exam import write_pages

    write_pages(pages, folder)
    *public, secret = (folder / name for name in pages)
    print("Print from a browser, and hand out:", *public, sep="\n  ")
    print(f"Keep {secret} and the seed to yourself.")


def _names(typed: str) -> list[str]:
    return typed.replace(",", " ").split() or [typed]
