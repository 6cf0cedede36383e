import os
import subprocess
import sys
import sysconfig

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

SETUP = """
from breadful.classroom import Assignment, start

hw = Assignment("hw1")
hw.number("value", "The offerer's value?", "2/5")
hw.equilibrium("offer", "How should the offerer play?", "princess_bread(tell=1/3)", seat=0)
hw.choice("who", "Whom does a tell help?", ["the offerer", "the chooser"], "the chooser")
work = start(hw)
"""
EXERCISES = {  # the points, the instructor's solution and the student's answer
    "value": (1, '"2/5"', "0.4"),
    "offer": (2, "[0.4, 0.6]", "[0.5, 0.5]"),
    "who": (4, '"b"', '"the chooser"'),
}
# One process for both steps, since most of nbgrader's time goes on imports.
STEPS = """
import pathlib, shutil, sys
from nbgrader.apps import NbGraderAPI

api = NbGraderAPI()
api.coursedir.course_id = "games"
assert (result := api.generate_assignment("hw1"))["success"], result
text = pathlib.Path("release/hw1/sheet.ipynb").read_text()
for answer in sys.argv[1:]:
    text = text.replace("raise NotImplementedError()", answer.replace('"', "'"), 1)
pathlib.Path("submitted/ann/hw1").mkdir(parents=True)
pathlib.Path("submitted/ann/hw1/sheet.ipynb").write_text(text)
assert (result := api.autograde("hw1", "ann"))["success"], result
with api.gradebook as book:
    grades = book.find_submission_notebook("sheet", "hw1", "ann").grades
    print({grade.name: grade.score for grade in sorted(grades, key=lambda grade: grade.name)})
"""


def cell(source, name, **roles):
    marks = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False}
    return new_code_cell(source, metadata={"nbgrader": marks | {"locked": False} | roles})


def test_nbgrader_scores_the_checks(tmp_path):
    cells = [cell(SETUP, "setup", locked=True)]
    for name, (points, solution, _) in EXERCISES.items():
        source = f"### BEGIN SOLUTION\n{name} = {solution}\n### END SOLUTION"
        check = f'work.require("{name}", {name})'
        cells.append(cell(source, f"{name}_answer", solution=True))
        cells.append(cell(check, name, grade=True, locked=True, points=points))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (source := tmp_path / "source" / "hw1").mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": kernel}), source / "sheet.ipynb"
    )
    answers = [f"{name} = {answer}" for name, (_, _, answer) in EXERCISES.items()]
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    own["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])  # alembic
    result = subprocess.run(
        [sys.executable, "-c", STEPS, *answers],
        cwd=tmp_path,
        env=os.environ | own | {"IPYTHONDIR": str(tmp_path / "ipython")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.stdout.strip() == "{'offer': 0.0, 'value': 1.0, 'who': 4.0}", result.stderr
    assert "This can be exploited" in (tmp_path / "autograded/ann/hw1/sheet.ipynb").read_text()
