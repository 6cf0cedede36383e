"""A folder of students' files. Whatever is wrong with one of them is noted, and stops no other."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from breadful.classroom.assignment import student_id
from breadful.classroom.columns import SHEET_SUFFIXES, STUDENT, OtherKindError, headings, is_sheet
from breadful.classroom.data import folded
from breadful.errors import BreadfulError, TooLargeError, one_line
from breadful.files import PathLike, as_path, read_json
from breadful.formats.sheets import read_sheet
from breadful.solvers.pages import counted, listed

Content = TypeVar("Content")
Roster: TypeAlias = PathLike | Iterable[str] | None

MOST_FILES = 10_000
MOST_BYTES = 16 * 2**20
RESULTS_MARK = ".breadful-results"  # in a folder of our own reports, which are nobody's work

_KINDS = ("answers", "strategy", "match")
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.DOTALL)
_COPY = re.compile(r"(?<=\S)(?: ?\((\d{1,3})\)|(?: -)? copy(?: \(?(\d{1,3})\)?)?)$", re.IGNORECASE)


class Handed(NamedTuple, Generic[Content]):
    path: Path
    student: str  # as the file states it, or else from the file's name
    content: Content


class Folder:
    def __init__(self, path: PathLike, roster: Roster = None) -> None:
        self.path = as_path(path)
        if not self.path.is_dir():
            mend = " Unpack it first." if self.path.suffix.lower() == ".zip" else ""
            raise BreadfulError(f"{path} is not a folder.{mend}")
        self.roster = read_roster(roster)
        self.problems: list[str] = []
        self._roster_file = as_path(roster) if isinstance(roster, str | os.PathLike) else None

    def label(self, path: Path) -> str:
        return one_line(path.relative_to(self.path).as_posix(), 300)

    def note(self, path: Path, problem: object) -> None:
        """Record it under the file's name, without the folder's own path."""
        text, label = str(problem), self.label(path)
        text = text.replace(str(path), label, 1) if str(path) in text else f"{label}: {text}"
        self.problems.append(one_line(text, 800))

    def _files(self) -> Iterator[Path]:
        def unreadable(error: OSError) -> None:
            self.note(Path(error.filename), f"cannot be opened ({error.strerror}).")

        for parent, folders, names in os.walk(self.path, onerror=unreadable):
            here = Path(parent)
            folders[:] = sorted(
                name
                for name in folders
                if not (_CLUTTER.fullmatch(name) or os.path.exists(here / name / RESULTS_MARK))
            )
            for name in folders:
                if (here / name).is_symlink():
                    self.note(here / name, "is a link to another folder, so it was not opened.")
            yield from (here / name for name in sorted(names) if not _CLUTTER.fullmatch(name))

    def read(
        self, kind: str, reader: Callable[[Path], tuple[str, Content]]
    ) -> list[Handed[Content]]:
        """`reader` gives the id that a file states, if any, and the file's content."""
        found, others = [], []
        roster = self._roster_file and os.path.realpath(self._roster_file)
        for count, path in enumerate(self._files(), 1):
            if count > MOST_FILES:
                raise TooLargeError(f"{self.path} holds more than {MOST_FILES:,} files.")
            if roster and os.path.realpath(path) == roster:
                continue
            try:
                _require_data(path, kind)
                found.append(Handed(path, *reader(path)))
            except OtherKindError:
                others.append(self.label(path))
            except Exception as error:  # even one that we did not foresee
                is_ours = isinstance(error, BreadfulError)
                self.note(path, error if is_ours else f"cannot be read ({one_line(repr(error))}).")
        if others:
            meant = f"{counted(len(others), 'file')} meant for another command"
            self.problems.append(f"Skipped {meant}: {listed(others, most=5)}.")
        stems: dict[Path, set[str]] = {}
        for one in found:
            stems.setdefault(one.path.parent, set()).add(folded(_without_copy_mark(one.path)))
        return [one._replace(student=one.student or self._name(one.path, stems)) for one in found]

    def _name(self, path: Path, stems: dict[Path, set[str]]) -> str:
        """The file's name; but a subfolder with one student's work in it gives its own."""
        is_alone = path.parent != self.path and len(stems[path.parent]) == 1
        name = path.parent.name if is_alone else _without_copy_mark(path)
        return one_line(unicodedata.normalize("NFC", name), 100) or "unnamed"

    def latest(self, handed: Iterable[Handed[Content]]) -> list[Handed[Content]]:
        """One file for each student, in the order of their names."""
        by_student: dict[str, list[Handed[Content]]] = {}
        for one in handed:
            by_student.setdefault(folded(one.student), []).append(one)
        kept = []
        for _, files in sorted(by_student.items()):
            *earlier, last = sorted(files, key=lambda one: _recency(one.path))
            for one in earlier:
                used = f"{self.label(last.path)}, which was used as the later one"
                self.note(one.path, f"{one.student} also handed in {used}.")
            kept.append(last)
        return kept

    def absent(self, students: Iterable[str], what: str) -> list[str]:
        """Those on the roster who have no usable file. They are noted, as are any not on it."""
        if not self.roster:
            return []
        present = {folded(student): student for student in students}
        expected = {folded(student): student for student in self.roster}
        absent = [student for key, student in expected.items() if key not in present]
        self.problems += [f"{student}: handed in no usable {what}." for student in absent]
        self.problems += [
            f"{student}: handed in {what}, but is not on the roster."
            for key, student in present.items()
            if key not in expected
        ]
        return absent

    def too_little(self, finding: str) -> BreadfulError:
        return BreadfulError(f"{self.path} {finding}. {listed(self.problems, ' ', 10)}".strip())


def _require_data(path: Path, kind: str) -> None:
    if path.suffix.lower() not in (".json", *SHEET_SUFFIXES):
        raise BreadfulError("skipped, because only JSON, CSV and .xlsx files are read.")
    if not path.is_file():  # opening a pipe would wait for ever
        raise BreadfulError("skipped, because it is a broken link or not an ordinary file.")
    if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
        large = f"is larger than the limit of {MOST_BYTES >> 20} MB"
        raise BreadfulError(f"{path} {large if size else 'is empty'}.")
    document = None if is_sheet(path) else read_json(path)
    others = [f"breadful-{other}" for other in _KINDS if other != kind]
    if isinstance(document, dict) and document.get("format") in others:
        raise OtherKindError


def _without_copy_mark(path: Path) -> str:
    return _COPY.sub("", path.stem)


def _recency(path: Path) -> tuple[int, int, str]:
    """A second download's "(1)" comes first, since unpacking may lose the times."""
    copy = _COPY.search(path.stem)
    return int(copy[1] or copy[2] or 1) if copy else 0, path.stat().st_mtime_ns, str(path)


def read_roster(roster: Roster) -> list[str]:
    """A list of ids, or a sheet: its column of ids, or else its only column."""
    if roster is None:
        return []
    if not isinstance(roster, str | os.PathLike):
        return [name for name in map(student_id, roster) if name]
    rows = read_sheet(roster).rows
    widest = max(len(row.cells) for row in rows)
    for place, row in enumerate(rows[:50]):
        if (column := headings(row).get(STUDENT)) is not None:
            cells = (later.by_column().get(column) for later in rows[place + 1 :])
            title = row.by_column()[column].text
            return [student_id(cell.text) for cell in cells if cell and cell.text != title]
    if widest > 1:
        raise BreadfulError(f'{roster} has several columns. Head the one with the ids "student".')
    return [student_id(row.cells[0].text) for row in rows]
