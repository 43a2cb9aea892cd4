import base64
import html
import re
import zipfile
from random import Random
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from benchmarks.simulated_students import answer
from benchmarks.student_habits import Student
from benchmarks.student_working import Task
from grader.cli import cli
from grader.errors import GraderError
from grader.generation.draw import draw_variants
from grader.jobs.export import export
from grader.lms.exports.ranges import number_keys
from grader.marking.answers import read_number
from tests.lms.simulated_systems import SYSTEMS

POOLED = [name for name in SYSTEMS if name != "d2l"]
ODD = "{1:SA:=x} {#1} ]]> <b>&\t~ é\x0b\n:TYPE:C"


def crime(*ask, **settings):
    return [{"id": "crime", "scenario": "crime-seriousness", "ask": list(ask), **settings}]


def pool(assignment, system, variants=2):
    (path,) = export(assignment, system, variants=variants).files
    return path


def test_ranges_take_in_the_answers_of_simulated_honest_students(make):
    asked = ["slope", "intercept", "sse", "s", "t", "p_value", "slope_ci_low", "r", "df_error"]
    (problem,) = make(problems=crime(*asked)).problems
    variants = draw_variants(problem, [f"V{n}" for n in range(200)])
    keys, rng, outside = number_keys(problem, variants), Random(1), []
    for row in range(len(variants)):
        task = Task(variants.x[row].tolist(), variants.y[row].tolist(), 50, 1)
        while (student := Student(rng)).cuts or student.usual_habit.digits == 1:
            pass  # A pool's ranges do not allow for these.
        typed = answer(task, asked, rng, student=student).answers
        for part in problem.parts:
            honest = keys[part.id].honest
            for value, _ in read_number(problem, part, typed[part.id]).numbers[:1]:
                outside.append(not honest.low[row] - 1e-9 <= value <= honest.high[row] + 1e-9)
    assert len(outside) > 1500
    assert sum(outside) <= 6
    assert keys["r"].honest.high.max() <= 1
    assert (keys["df_error"].honest.high - keys["df_error"].honest.low).max() < 0.01
    for key in keys.values():
        assert not any(ranges.overlap(key.honest).any() for _, ranges in key.mistakes)


def test_a_plain_tolerance_can_take_the_place_of_honest_ranges(make):
    tolerance = {"absolute": 0.25, "replay": False}
    path = pool(make(problems=crime({"part": "sse", "tolerance": tolerance})), "canvas")
    ((low, high),) = SYSTEMS["canvas"][0](path)[0][0].ranges
    assert high - low == pytest.approx(0.5, abs=0.003)


def test_moodle_gets_whole_weights_its_files_and_feedback_on_a_named_mistake(make):
    rules = {"swapped_variables": {"credit": 0.5, "wording": "Which is $x$? ~ } #"}}
    path = pool(make(marking={"mistakes": rules}), "moodle")
    question = ElementTree.parse(path).find("question[@type='cloze']/questiontext")
    text = question.findtext("text")
    assert re.findall(r"\{(\w+):[A-Z]", text) == ["3", "2", "2"]
    assert re.search(r"~%50%[\d.]+:[\d.e-]+#Which is &#92;\(x&#92;\)\? &#126; &#125; &#35;", text)
    files = {file.get("name"): base64.b64decode(file.text) for file in question.iter("file")}
    assert sorted(files) == sorted(re.findall(r'@@PLUGINFILE@@/([^"]+)', text))
    assert [len(files[name].splitlines()) for name in files if name.endswith(".csv")] == [9]


def test_a_problem_of_summary_figures_links_to_no_data_file(make):
    path = pool(make(problems=crime("slope", summary=True)), "moodle")
    question = ElementTree.parse(path).find("question[@type='cloze']/questiontext")
    assert question.find("file") is None
    assert "<table" in question.findtext("text")
    assert "@@PLUGINFILE@@" not in question.findtext("text")


def test_moodles_question_text_has_nothing_that_its_report_would_take_for_a_tag(make):
    (quiz,) = SYSTEMS["moodle"][0](pool(make(problems=crime("output")), "moodle", 1))
    assert set(re.findall(r"<.{5}", quiz[0].own_text)) == {"< .001"}


def test_canvas_gets_no_range_for_a_mistake(make):
    quizzes = SYSTEMS["canvas"][0](pool(make(), "canvas"))
    assert [len(blank.ranges) for blank in quizzes[0]] == [1, 1, 0, 1]


@pytest.mark.parametrize("system", ["canvas", "qti21"])
def test_a_package_holds_every_file_that_it_points_to(make, system):
    with zipfile.ZipFile(pool(make(problems=crime("diagnostics", "anova")), system)) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    links = re.findall(r'(?:href|src)=(?:"|&#34;)([^"&]+)', "".join(texts.values()))
    linked = {unquote(link).removeprefix("$IMS-CC-FILEBASE$/") for link in links}
    assert linked == texts.keys() - {"imsmanifest.xml"}
    assert sum(name.endswith(".svg") for name in linked) > 2


@pytest.mark.parametrize("system", POOLED)
def test_an_instructors_text_stays_text(make, system):
    options = [
        {"text": ODD, "when": "1", "feedback": ODD},
        {"text": "b", "when": "1"},
        {"text": "c"},
    ]
    choice = {"part": "odd", "text": ODD, "several": True, "options": options}
    assignment = make(title=ODD, problems=crime("slope", choice, story=ODD, title=ODD))
    for number, several in SYSTEMS[system][0](pool(assignment, system)):
        assert number.ranges
        assert "<b>" not in several.text
        assert any("{1:SA:=x} {#1} ]]>" in html.unescape(option) for option in several.options)
        assert len(several.options) == 3
        assert sum(several.options.values()) == 2


@pytest.mark.parametrize("system", POOLED)
def test_exporting_again_gives_the_same_questions_and_more_variants_keep_the_first(make, system):
    read = SYSTEMS[system][0]
    assert read(pool(make(), system, 2)) == read(pool(make(), system, 3))[:2]


TINY = crime("slope", model={"alpha": 1, "beta": 1e-5, "sigma": 1e-4}, y={"decimals": 6})


@pytest.mark.parametrize(
    ("system", "variants", "problems", "cause"),
    [
        ("moddle", 2, crime("slope"), "no format 'moddle'.*moodle"),
        ("moodle", 0, crime("slope"), "from 1 to 5000"),
        ("moodle", 5001, crime("slope"), "from 1 to 5000"),
        ("d2l", 2, crime("slope"), "no numerical type"),
        ("blackboard", 2, crime("diagnostics"), "needs a plot"),
        ("webct", 2, crime("slope", n=100), "needs a data file for its 100 rows"),
        ("canvas", 2, TINY, "four decimals, too few for crime.slope"),
    ],
)
def test_what_a_format_cannot_carry_is_refused_and_nothing_is_stored(
    make, tmp_path, system, variants, problems, cause
):
    with pytest.raises(GraderError, match=cause):
        export(make(problems=problems), system, variants=variants)
    assert not [*tmp_path.glob("*.jsonl"), *tmp_path.glob("out/hw/export/[!.]*")]


@pytest.mark.parametrize(
    ("system", "name"), [("moodle", "moodle-pool.xml"), ("canvas", "canvas-answer-sheet.zip")]
)
def test_the_default_is_a_pool_only_where_one_question_holds_a_whole_problem(make, system, name):
    assignment = make()
    result = CliRunner().invoke(cli, ["export", system, "--config", str(assignment.path)])
    assert (result.exit_code, name in result.stdout) == (0, True)
    assert [path.name for path in assignment.default_out.glob("export/[!.]*")] == [name]
