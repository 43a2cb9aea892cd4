import re


def part(output, name):
    return next(block for block in output.split("\n\n") if f" p.{name}:" in block.split("\n")[0])


def test_each_kind_of_mark_is_accounted_for(course):
    key = course.solved("s1")
    s = f"{(key['sse'] / 9) ** 0.5:.4f}"
    se = f"{float(s) / key['sxx'] ** 0.5:.2f}"
    course.adjust({"student_id": "s1", "part": "r", "points": "0.5", "comment": "Seen on paper."})
    cells = {"x_mean": f"{key['x_mean']:.1f}".replace(".", ","), "y_mean": "a or b", "r": ""}
    course.grade(
        [course.sheet("s1", s=s, se_slope=se, t=f"{key['slope'] / float(se):.2f}", **cells)]
    )
    output = course.run("explain", "Pupil S1")
    assert f"read as {key['x_mean']:.12g} ± 0.05" in part(output, "x_mean")
    assert "unreadable, 0 of 1 point" in part(output, "y_mean")
    assert "Known mistake n_minus_1" in part(output, "s")
    assert f"SE(b) = {float(se):g}" in part(output, "t")
    assert "follows from the student's earlier answers" in part(output, "t")
    assert "You set the points. Marking gave 0." in part(output, "r")
    assert f"Total: {course.totals['s1']:g} of 10 points." in output


def test_the_working_that_is_shown_adds_up(course):
    key = course.solved("s1")
    intercept = key["y_mean"] - round(key["slope"], 2) * key["x_mean"]
    course.grade([course.sheet("s1", blank=5, slope="", intercept=f"{intercept:.3f}", t="123.4")])
    output = course.run("explain", "s1")
    found = re.search(
        r"This working gives it:.* a = [^\n]* = (\S+), with", part(output, "intercept"), re.S
    )
    assert abs(float(found[1]) - intercept) < 0.001
    assert re.search("rounded to (2 decimals|3 significant figures)", part(output, "intercept"))
    assert "so it is a slip" in part(output, "t")


def test_it_says_when_the_output_is_out_of_date_and_writes_nothing(course):
    course.grade([course.sheet("s1")])
    course.adjust({"student_id": "s1", "part": "t", "points": "0"})
    before = course.files()
    assert "The last run gave 10" in course.run("explain", "s1")
    assert course.files() == before


def test_an_unknown_or_unmarked_student_is_refused(course):
    assert "No work of s1" in course.run("explain", "s1", refused=True)
    course.grade([course.sheet("s1")])
    assert "The nearest match is s1" in course.run("explain", "s1x", refused=True)
    assert "No work of s2" in course.run("explain", "s2", refused=True)


def test_a_tolerance_is_not_given_as_the_reason_for_a_count_or_a_bound(make_course):
    course = make_course(
        problem={"ask": ["x_mean", "df_error", "p_value"]},
        marking={"tolerance": {"absolute": 1, "replay": False}},
    )
    near = f"{course.solved('s1')['x_mean'] + 0.5:.2f}"
    course.grade([{"User ID": "s1", "x_mean": near, "df_error": "9", "p_value": "p < 0.05"}])
    output = course.run("explain", "s1")
    assert "within the config's tolerance of the key" in part(output, "x_mean")
    assert "df_error: incorrect" in output
    assert "p_value: correct" in output
    assert "tolerance" not in part(output, "df_error") + part(output, "p_value")
