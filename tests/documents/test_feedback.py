import html
import re

import grader
from grader.assignment.rules import Feedback
from grader.assignment.students import Student
from grader.documents.feedback import Remarks, feedback_pages
from grader.marking.mark import mark_sheets
from tests.marking.test_whole_sheets import PARTS, SMALL_SLOPE

RIGHT = {
    "slope": "1.197",
    "intercept": "-5.78",
    "sse": "238.55",
    "mse": "29.82",
    "s": "5.46",
    "r": "0.97",
}
N_MINUS_1 = {"mse": "26.51", "s": "5.148"}


def feedback(assignment, answers, **options):
    sheet = [(RIGHT | answers).get(part.id, "") for part in assignment.parts]
    marks = mark_sheets(assignment, grader.draw(assignment, ["s1"]), [sheet])
    return next(feedback_pages(assignment, marks, [Student("s1")], **options))


def words(page):
    bare = re.sub(r"<style>.*?</style>|<[^>]*>", "", page.replace("<td>", " "), flags=re.DOTALL)
    return " ".join(html.unescape(bare).split())


def part(page, number):
    return words(re.search(f'id="part-{number}">(.*?)</li>', page, re.DOTALL)[1])


def test_the_solution_is_worked_in_the_students_data(assign):
    page = words(feedback(assign(), {}))
    assert "6 out of 6 (100%)" in page
    assert "=37.3−1.1968×36=−5.7847" in page
    assert "10 80 95 44.00 57.70 1936.00 3329.29 2538.80 Sum 360 373 0.00 0.00 2622.00" in page
    assert "7 40 31 42.09 −11.09 122.93" in page


def test_a_root_cause_is_told_once_with_the_parts_that_it_reached(assign):
    page = feedback(assign(), N_MINUS_1)
    assert words(page).count("You divided SSE by n−1=9") == 1
    assert "Incorrect 0/1" in part(page, 4)
    assert "This also changed part 5." in part(page, 4)
    assert "Followed through 1/1" in part(page, 5)
    assert "Look again at part 4." in words(page)


def test_a_mistake_that_a_short_answer_hid_is_traced_to_it(assign, tmp_path):
    x, y = SMALL_SLOPE[:2]
    rows = "".join(f"{a},{b}\n" for a, b in zip(x.split(), y.split(), strict=True))
    (tmp_path / "d.csv").write_text("age,seriousness\n" + rows)
    typed = "0.025 0.8131 2.98 0.24 0.861 0.7406 6.3231 0.0162 0.033 2.436 3.52"
    assignment = assign(data="d.csv", predict_at=88, ask=list(PARTS))
    page = feedback(assignment, dict(zip(PARTS, typed.split(), strict=True)))
    assert "Your s was near enough to keep its mark" in part(page, 8)
    assert "near enough" not in words(feedback(assign(), N_MINUS_1))


def test_an_unexplained_answer_gets_the_formula_in_the_students_own_numbers(assign):
    page = feedback(assign(), {"sse": "300", "mse": "71.3", "s": ""})
    assert "With your own numbers so far" in part(page, 4)
    assert "=3008=37.5" in part(page, 4)
    assert "Blank" in part(page, 5)


def test_impossible_and_unusual_answers_are_explained(assign):
    page = feedback(assign(), {"r": "1.8", "slope": "b = 1,197", "s": "5 or 6"})
    assert "between −1 and 1" in part(page, 6)
    assert "Read as 1.197" in part(page, 1)
    assert "Unreadable" in part(page, 5)


def test_withholding_expected_values_leaves_no_worked_number(assign):
    assignment = assign()
    wrong = {"slope": "", "intercept": "", "mse": "26.51", "s": "", "r": "0.31"}
    shown, withheld = (
        feedback(assignment, wrong, show=Feedback(expected=e)) for e in (True, False)
    )
    assert "1.1968" in part(shown, 1)
    assert set(re.findall(r"\d+\.\d+(?![\d%])", words(withheld))) == {"238.55", "26.51", "0.31"}
    assert "Two parameters were estimated, so divide SSE by n−2" in part(withheld, 4)
    assert (shown.count("<path"), withheld.count("<path")) == (5, 3)


def test_withholding_solutions_keeps_expected_values(assign):
    page = words(feedback(assign({"feedback": {"solutions": False}}), {}))
    assert "Expected 1.1968" in page
    assert "Worked solution" not in page


def test_the_students_line_is_drawn_only_where_it_differs(assign):
    dashed = re.compile(r'd="M[^"]*"[^>]*dasharray')
    assert not dashed.search(feedback(assign(), {}))
    page = feedback(assign(), {"slope": "0.8", "intercept": "8.5"})
    assert dashed.search(page)
    assert "The dashed line is the one that you reported" in page


def test_a_copied_sheet_is_not_accused_and_its_source_not_named(assign):
    assignment = assign(data=None, ask=["least-squares", "mse", "s"])
    issued = grader.draw(assignment, ["classmate", "s1"])
    blank = mark_sheets(assignment, issued, [[""] * len(assignment.parts)] * 2)
    marks = mark_sheets(assignment, issued, [[mark.expected for mark in blank[0].marks]] * 2)
    _, page = feedback_pages(assignment, marks, [Student("classmate"), Student("s1")])
    assert "do not fit the data on your handout" in page
    assert not re.search("classmate|copi|cheat", page)


def test_the_instructor_has_the_last_word(assign):
    remarks = Remarks({"p.mse": 0.5}, {"p.mse": "Nearly <there>"}, lines=["Late: −1"])
    page = feedback(assign(), N_MINUS_1, remarks={0: remarks})
    assert "5.5 out of 6" in words(page)
    assert "0.5/1" in part(page, 4)
    assert "Nearly <there>" in part(page, 4)
    assert "Late: −1" in page
    assert "2 out of 6" in words(feedback(assign(), {}, remarks={0: Remarks(total=2)}))


def test_dropped_and_credited_parts_say_so(assign):
    ask = [{"part": "slope", "drop": True}, {"part": "s", "credit_everyone": True}]
    page = feedback(assign(ask=ask), {"s": ""})
    assert "dropped" in part(page, 1)
    assert "Everyone was given the points" in part(page, 2)
    assert "1 out of 1" in words(page)


def test_a_wrong_option_gets_its_own_feedback_unless_withheld(assign):
    options = [{"text": "up", "when": "1"}, {"text": "down", "feedback": "It is {{ slope }}."}]
    assignment = assign(ask=[{"part": "pick", "text": "Which?", "options": options}])
    assert "It is 1.1968." in feedback(assignment, {"pick": "down"})
    assert "1.1968" not in feedback(assignment, {"pick": "down"}, show=Feedback(expected=False))


def test_answers_stay_text(assign):
    page = feedback(assign(), {"s": "<b a>\0number slope\0"}, show=Feedback(expected=False))
    assert "&lt;b a&gt;number slope" in page
    assert "1.1968" not in page


def test_no_sheets_give_no_pages(assign):
    assignment = assign()
    nobody = {"p": grader.draw(assignment, ["s1"])["p"].take([])}
    assert list(feedback_pages(assignment, mark_sheets(assignment, nobody, []), [])) == []


def test_with_expected_values_withheld_a_miswriting_is_not_named(assign):
    slips = {"intercept": "5.78", "r": "0.097"}
    assert "sign" in part(feedback(assign(), slips), 2)
    page = feedback(assign(), slips, show=Feedback(expected=False))
    for number in (2, 6):
        assert "Check your working against the formula" in part(page, number)
        assert not re.search("sign|decimal", part(page, number))


def test_a_lost_sign_is_not_shown_beside_a_formula_that_gives_another_size(assign):
    page = feedback(assign(), {"slope": "1.456", "intercept": "5.7847"})
    assert "sign" in part(page, 2)
    assert "1.456" not in part(page, 2)


def test_a_choose_all_answer_is_told_what_it_missed_and_what_does_not_belong(assign):
    answer = "The values of x are normal"
    note = part(feedback(assign(ask=["assumptions"]), {"assumptions": answer}), 1)
    assert note.count("You missed this one") == 3
    assert note.count("Nothing is assumed about the distribution") == 1


def test_tail_areas_are_written_as_they_are_taught(assign):
    page = words(feedback(assign(ask=["p_value", "f_p_value"], alternative="less"), {}))
    assert "=P(T8<11.222)" in page
    assert "=P(F1,8>125.94)" in page.replace("\u2009", "").replace(", ", ",")
    assert "(or < .001)" in page
