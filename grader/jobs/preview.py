"""Shows an author what students would get. Nothing is issued."""

from pathlib import Path

from grader.assignment.model import Assignment, Problem
from grader.assignment.resolve import resolve
from grader.assignment.schema import SettingErrors
from grader.assignment.settings import Config
from grader.assignment.students import Student
from grader.assignment.wording import plain_texts
from grader.errors import GraderError, did_you_mean
from grader.files.config import FileBank
from grader.files.output import replacing
from grader.generation.candidates import candidates
from grader.generation.draw import draw_variants
from grader.generation.variants import key
lazy from grader.documents.handout import handout_pages, solution_page
lazy from grader.documents.paper import pdf_files

_EXAMPLE = {"id": "example", "scenario": "crime-seriousness"}


def preview(
    assignment: Assignment, out: Path | None = None, *, variant: int = 1, pdf: bool = False
) -> Path:
    """The folder with the handout and the solution of a variant that is no student's."""
    student = Student(f"preview {variant}", "Sample student")
    issued = {problem.id: draw_variants(problem, [student.key]) for problem in assignment.problems}
    folder = out or assignment.default_out
    with replacing(folder, ["preview"]) as stage:
        stage.write("preview/handout.html", handout_pages(assignment, issued, [student]))
        stage.write("preview/solution.html", solution_page(assignment, issued))
        if pdf:
            files = {
                Path(path).name: data for path, data in pdf_files(assignment, issued, [student])
            }
            stage.write("preview/handout.pdf", files["handout.pdf"])
            stage.write("preview/solution.pdf", files["key.pdf"])
    return folder / "preview"


def topic_questions(bank: FileBank, name: str) -> list[tuple[str, str, bool]]:
    """Each part of a topic: its id, its words for one example, and whether the topic asks it."""
    if name not in bank.topics:
        raise GraderError(f"There is no topic '{name}'.{did_you_mean(name, bank.topics)}")
    worded = [part for part, settings in bank.topics[name].parts.items() if settings.text]
    by_default = {part.id for part in _example(bank, [name]).parts}
    problem = _example(bank, [name, *worded])
    numbers = key(problem, candidates(problem, ["example"], ["example"]))
    columns = {
        part for topic in bank.topics.values() for part, it in topic.parts.items() if it.each_row
    }
    questions: dict[str, tuple[str, str, bool]] = {}
    for part in problem.parts:
        column = part.id.rpartition("_")[0]
        listed = column if column in columns else part.id
        text = plain_texts(problem, part.text, numbers)[0]
        questions.setdefault(listed, (listed, text, part.id in by_default))
    return list(questions.values())


def _example(bank: FileBank, ask: list[str]) -> Problem:
    settings = {"id": "example", "seed": "0", "problems": [_EXAMPLE | {"ask": ask}]}
    try:
        return resolve(Config.model_validate(settings), bank, Path()).problems[0]
    except SettingErrors as found:
        raise GraderError(
            "\n".join(bank.explain(e) if e.topic else str(e) for e in found.errors)
        ) from None
