"""Where the rows are not given, they reach no student, and the output reaches them whole."""

import html
import re
import zipfile

import pytest
from pypdf import PdfReader

from grader.files.config import load
from grader.jobs.export import export
from tests.jobs.conftest import Course, read_rows

PROBLEM = {
    "story": "```\nTerm   n\nall    {{ n }}\n```",
    "x": {"name": "age", "range": [18, 80], "decimals": 5},
    "y": {"name": "score", "decimals": 5},
    "gives": ["output"],
    "software": "r",
    "blank": ["t"],
    "ask": ["slope", "sse", "t", "prediction"],
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"), size=1, problem=PROBLEM)


def test_no_page_or_file_of_a_student_has_the_rows(course):
    course.run("generate", "--format", "html,pdf")
    course.run("grade", course.table("a.csv", [{"student_id": "s1", "p.slope": 9, "p.sse": 1}]))
    folder = course.out / "students" / "s1"
    assert {path.name for path in folder.iterdir()} == {
        "answers.txt",
        "handout.html",
        "handout.pdf",
    }
    pages = [folder / "handout.html", course.out / "feedback" / "s1.html"]
    texts = [path.read_text(encoding="utf-8") for path in pages]
    assert all("Term   n\nall    10</pre>" in text for text in texts)
    texts.append(PdfReader(folder / "handout.pdf").pages[0].extract_text())
    assert re.search(r"Term +n\nall +10\n", texts[-1])
    data = [row[name] for row in read_rows(course.out / "instructor" / "data.csv") for name in "xy"]
    for text in texts:
        assert re.search(r"(?m)^age +[\d.]+ +[\d.]+ +\[Q3\]", text)
        assert not [each for each in (*data, "<figure", "text/csv") if each in text]


@pytest.mark.parametrize("system", ["moodle", "canvas", "qti21", "blackboard", "webct"])
def test_exports_keep_the_columns_and_carry_no_file_of_data(course, system):
    (path, *_) = export(load(course.folder / "config.yaml"), system, variants=1).files
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            text = "".join(name + archive.read(name).decode() for name in archive.namelist())
    else:
        text = next(path.glob("*.txt"), path).read_text(encoding="utf-8")
    text = html.unescape(html.unescape(text))
    assert f"<br/>{'\xa0' * 12}Estimate\xa0Std.\xa0Error" in text
    assert not re.search(r"\.csv|\.svg|tabindex", text)
