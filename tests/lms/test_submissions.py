# ruff: noqa: E501  (a row of a sample file stays on one line)
import io
import zipfile

import openpyxl
import pytest

from grader.assignment.submission import Box
from grader.errors import GraderError
from grader.lms.submissions import answer_file, read_submissions

BOXES = [Box("crime", "slope", 1), Box("crime", "p_value", 2), Box("sleep", "r", 3)]
ANSWERS = ("1,2", "< 0.001", "")
SLOPE, P, R = (f"Find it. [{box.column}] [Assignment hw]" for box in BOXES)
MOODLE = "Last name,First name,Email address,State,Completed,Grade/3.00"
BLACKBOARD = "Question ID{0}\tQuestion{0}\tAnswer{0}\tPossible Points{0}"
D2L = "Org Defined ID,Username,Attempt #,Q #,Q Type,Q Title,Q Text,Answer,Answer Match,Score"

LAYOUTS = {
    "wide": 'Last Name,First Name,User ID,crime.slope,crime.p_value,sleep.r\nLee,Ann,s1,"1,2",< 0.001,',
    "bare ids, reordered": "Homework\nR;P value;SLOPE;student_id\n;< 0.001;1,2;s1",
    "numbers": "Username\tQ1\tq 2\tQuestion 3: what is r?\ns1\t1,2\t< 0.001\t",
    "long": "student_id;problem;part;answer\ns1;crime;slope;1,2\ns1;;Q2;< 0.001\ns1;sleep;r;",
    "blackboard by user": "Username\t" + "\t".join(BLACKBOARD.format(f" {n}") for n in "123") + "\n"
    f"s1\tx\t<p>{R}</p>\t<Unanswered>\t1\tx\t{SLOPE}\t<p>1,2&nbsp;</p>\t1\tx\t{P}\t&lt; 0.001\t1",
    "blackboard by question": f"Username\t{BLACKBOARD.format('')}\n"
    f"s1\tx\t{P}\t< 0.001\t1\ns1\tx\t{R}\t<Unanswered>\t1\ns1\tx\t{SLOPE}\t1,2\t1",
    "moodle": f"{MOODLE},Question 1,Response 1,Question 2,Response 2,Question 3,Response 3\n"
    f'Lee,Ann,s1,Finished,,0,{R},-,{SLOPE},"1,2",{P},< 0.001\nWu,Bo,s2,In progress,-,-,{R},-,{SLOPE},-,{P},-',
    "moodle cloze without text": f"{MOODLE},Response 1\n"
    'Lee,Ann,s1,Finished,,0,"Teil 1: 1,2; Teil 2: < 0.001; Teil 3:"',
    "canvas": f"name,id,sis_id,section,attempt,5: {SLOPE},1.0,6: {P},1.0,7: {R},1.0,n correct,n incorrect\n"
    'Ann Lee,101,s1,A,1,"1,2",0,< 0.001,0,,0,0,3',
    "canvas new quizzes": "Name,ID,SISID,"
    + ",".join(f"ItemID,ItemType,{text},EarnedPoints,Status" for text in (SLOPE, P, R))
    + '\nAnn Lee,101,s1,5,essay,"1,2",0,x,6,essay,< 0.001,0,x,7,essay,,0,x',
    "d2l": f'{D2L}\ns1,alee,1,1,SA,,{SLOPE},Answer for blank # 1,"1,2",0\n'
    f"s1,alee,1,2,MC,p_value,Which?,> 0.05,UnChecked,0\ns1,alee,1,2,MC,p_value,Which?,< 0.001,Checked,0\n"
    f"s1,alee,1,3,WR,,{R},,,0",
    "google": "Timestamp,Username,Total score,Q1,Q1 [Score],Q1 [Feedback],Q2,Q2 [Score],Q3\n"
    '2026/03/05 2:12:00 PM PST,s1,0 / 3,"1,2",0 / 1,,< 0.001,0 / 1,',
    "microsoft": "ID,Start time,Completion time,Email,Name,Slope\xa0,Points - Slope,P value,r\n"
    '1,3/5/26 14:07,3/5/26 14:12,s1,Ann Lee,"1,2",0,< 0.001,',
}  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def read(*contents, name="answers.csv", columns=None, **options):
        paths = [tmp_path / f"{'b' * n}{name}" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_submissions(
            paths, assignment_ids=["hw"], boxes=BOXES, columns=columns or {}, **options
        )

    return read


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def answers(inbox):
    return [submission.answers for submission in inbox.submissions]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_answers_as_typed(read, layout):
    (submission,) = read(LAYOUTS[layout].encode("utf-16")).submissions
    assert (submission.identifiers[0], submission.answers) == ("s1", ANSWERS)


def test_the_zip_that_google_forms_wraps_its_table_in_is_opened(read):
    assert answers(read(zipped({"Form.csv": LAYOUTS["google"]}), name="Form.csv.zip")) == [ANSWERS]


def test_microsofts_response_number_is_not_taken_for_a_student_id(read):
    assert read(LAYOUTS["microsoft"]).submissions[0].identifiers == ("s1",)


def test_what_was_assumed_or_left_out_is_said(read):
    assert "not handed in were left out: 'Bo Wu'" in read(LAYOUTS["moodle"]).notes[0]
    assert "order of the handout" in read(LAYOUTS["moodle cloze without text"]).notes[0]
    assert "nothing for 'sleep.r'" in read("id,Q1,Q2\ns1,1,2").notes[0]
    assert "matching no part: 'Mood'" in read("id,Q1,Q2,Q3,Mood\ns1,1,2,3,fine").notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "id,attempt,Q1,Q2,Q3\ns1,2,new,,\ns1,1,old,,",
        "id,part,answer\ns1,Q1,old\ns2,Q1,other\ns1,Q1,new",
        f"{D2L}\ns1,,2,1,WR,,{SLOPE},new,,0\ns1,,1,1,WR,,{SLOPE},old,,0",
    ],
)
def test_attempts_come_oldest_first(read, text):
    found = [s.answers[0] for s in read(text).submissions if s.identifiers == ("s1",)]
    assert found == ["old", "new"]


def test_a_file_for_each_problem_lacks_nothing(read):
    inbox = read("id,slope,p_value\ns1,1,2", "id,r,Mood\nS1,3,fine")
    assert answers(inbox) == [("1", "2", ""), ("", "", "3")]
    assert inbox.notes == ["banswers.csv: left out, matching no part: 'Mood'."]


@pytest.mark.parametrize("units", ["-,-,-,-", "---,:--:,---,---", ",(years),–,[kg]"])
def test_a_row_of_units_or_dashes_is_no_submission(read, units):
    assert answers(read(f"id,Q1,Q2,Q3\n{units}\ns1,1,2,3")) == [("1", "2", "3")]


def test_a_pools_variant_codes_come_from_the_question_text(read):
    crime = (
        "[Assignment hw, variant K7] a _____ [crime.p_value] b _____ [crime.old] c [crime.slope]"
    )
    sleep = "[ASSIGNMENT HW, VARIANT M2] [SLEEP.R]"
    (submission,) = read(
        f"{MOODLE},Question 1,Response 1,Question 2,Response 2\nLee,Ann,s1,Finished,,0,"
        f'"{crime}",part 1: a; b; part 2: gone; part 3: c,"{sleep}",part 1: d'
    ).submissions
    assert submission.answers == ("c", "a; b", "d")
    assert submission.variant_codes == {"crime": "K7", "sleep": "M2"}


def test_an_attempt_that_moodle_cut_short_is_not_marked_and_the_rest_are(read):
    text = "[Assignment hw] [crime.slope] [crime.p_value] [sleep.r]"
    inbox = read(
        f"{MOODLE},Question 1,Response 1\nLee,Ann,s1,Finished,,0,{text},part 1: 1; part 2: \n"
        f"Wu,Bo,s2,Finished,,0,{text},part 1: 1; part 2: 2; part 3: 3"
    )
    assert answers(inbox) == [("1", "2", "3"), ("", "", "")]
    assert [bool(one.set_aside) for one in inbox.submissions] == [False, True]
    assert "'Ann Lee' were NOT MARKED" in inbox.notes[0]


def test_a_moodle_report_must_name_the_variant_when_there_is_a_pool(read):
    with pytest.raises(GraderError, match=r"which variant.*'question text'"):
        read(LAYOUTS["moodle cloze without text"], has_pool=True)


def test_the_config_maps_headings(read):
    columns = {"Your number?": "student_id", "gradient": "slope", "Mood": "ignore", "r": "Q2"}
    inbox = read("Your number?,Gradient,Mood,r\ns1,1,fine,2", columns=columns)
    assert (inbox.submissions[0].identifiers, answers(inbox)) == (("s1",), [("1", "2", "")])
    with pytest.raises(GraderError, match="'nothing', which is not one part"):
        read("id,a\ns1,1", columns={"a": "nothing"})


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["id,slop,p_value,r\ns1,1,2,3"], "no column for 'crime.slope'.*match no part: 'slop'"),
        (["id,Q1,Q2,Q3\ns1,1,2,3", "id,slop,Q2,Q3\ns2,1,2,3"], "banswers.csv has no column"),
        (["id,cars.slope,cars.r\ns1,1,2"], "from another assignment"),
        (["id,Q1,Q2,Q3,Q4\ns1,1,2,3,4"], "Q4.*another assignment"),
        (["id,name\ns1,Ann"], "no column for"),
        (["id,assignment,Q1\ns1,hw2,1"], "belongs to the assignment 'hw2'"),
        ([LAYOUTS["canvas"].replace("t hw]", "t hw2]")], "belongs to the assignment 'hw2'"),
        ([f"{MOODLE},Response 1\nLee,Ann,s1,Finished,,0,7"], "1 answers.* has 3"),
        ([f"{MOODLE},Question 1,Response 1\nLee,Ann,s1,Finished,,0,Why?,7"], "'Response 1'"),
        ([f"{MOODLE},Q. 1 /3.00\nLee,Ann,s1,Finished,,3,3"], "Grades report"),
        (["id,slope,Q1\ns1,1,2"], "two columns for crime.slope"),
        (["who,Q1,Q2\na,1,2\nb,1,2"], "which student a row is from"),
        (["id,Q1\n"], "no submissions"),
        (
            ['id,"[Assignment hw, variant A] [crime.slope]","[Assignment hw, variant B] [crime.p_value]"\ns1,1,2'],
            "mixes the variants A and B",
        ),
    ],
)  # fmt: skip
def test_a_refusal_names_the_cause(read, texts, cause):
    with pytest.raises(GraderError, match=cause):
        read(*texts)


FILLED = (
    answer_file(BOXES, assignment_id="hw")
    .replace("slope: ", "slope: 1,2")
    .replace("p_value: ", "p_value:< 0.001")
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s1.txt", FILLED),
        ("s1_answers.txt", "Slope = 9\r\nslope = 1,2\r\n\r\nQ2:\r\n< 0.001\r\n".encode("utf-16")),
        ("s1.yaml", "---\ncrime:\n  slope: '1,2'  # by hand\n  p_value: < 0.001\n"),
        ("s1.yml", 'answers:\n  crime.slope: "1,2"\n  p_value: < 0.001\n'),
        ("s1.csv", "part;answer\nslope;1,2\np_value;< 0.001\n"),
        ("s1.csv", 'slope,"1,2"\np_value,< 0.001\n'),
        ("s1.tsv", "Q1\tQ2\tQ3\n1,2\t< 0.001\t\n"),
        ("s1.xlsx", xlsx([["Part", "Working", "Answer"], [1, "x", "1,2"], [2, "y", "< 0.001"]])),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_students_own_file_is_read_loose_zipped_or_in_a_folder(read, tmp_path, name, content):
    loose = read(content, name=name)
    folder = read_submissions([tmp_path], assignment_ids=["hw"], boxes=BOXES, columns={})
    for inbox in (loose, folder, read(zipped({name: content}), name="all.zip")):
        assert (inbox.submissions[0].identifiers[0], answers(inbox)) == ("s1", [ANSWERS])


@pytest.mark.parametrize(
    ("path", "identifiers", "submitted"),
    [
        ("s1/answers.txt", ("s1",), ""),
        ("Ann Lee_5_assignsubmission_file/answers.txt", ("Ann Lee", "Participant 5"), ""),
        ("Ann Lee_5_assignsubmission_file_answers.txt", ("Ann Lee", "Participant 5"), ""),
        ("leeann_LATE_101_9001_answers.txt", ("101", "leeann"), ""),
        ("HW_a_lee_attempt_2026-03-05-14-12-00_answers.txt", ("a_lee", "lee"), "2026-03-05 14:12:00"),
        ("Downloads/HW_a_lee_attempt_2026-03-05-14-12-00_answers.txt", ("a_lee", "lee"), "2026-03-05 14:12:00"),
        ("5001-7001 - Ann Lee - Mar 5, 2026 212 PM - answers.txt", ("Ann Lee",), "Mar 5, 2026 2:12 PM"),
        ("../../s1.txt", ("s1", ".."), ""),
    ],
)  # fmt: skip
def test_a_bulk_download_names_the_sender_in_the_path(read, path, identifiers, submitted):
    (submission,) = read(zipped({path: FILLED}), name="all.zip").submissions
    assert (submission.identifiers, submission.submitted) == (identifiers, submitted)


def test_one_students_bad_file_is_reported_and_holds_up_nobody(read):
    files = {
        "s1/answers.txt": FILLED,
        "s1/working.R": "lm(y ~ x)",
        "__MACOSX/s1/._answers.txt": "x",
        "s2.txt": FILLED.replace("hw", "hw2"),
        "s3.xlsx": b"PK\x03\x04 cut off",
        "s4.pdf": "%PDF",
        "s5.txt": answer_file(BOXES),
        "s6.csv": "part,answer\ncars.slope,1",
    }
    inbox = read(zipped(files), name="all.zip")
    assert answers(inbox) == [ANSWERS]
    assert [note.split(": ")[0] for note in inbox.notes] == [
        "s2.txt was not marked",
        "s3.xlsx was not marked",
        "No answers were found in 's4.pdf', 's5.txt', 's6.csv'.",
    ]


def test_text_typed_into_moodle_is_read(read):
    page = "<!DOCTYPE html><html><body><p>slope: 1,2</p><p>Q2: &lt; 0.001<br></p></body></html>"
    path = "Ann Lee_5_assignsubmission_onlinetext/onlinetext.html"
    assert answers(read(zipped({path: page}), name="all.zip")) == [ANSWERS]


def test_a_sheet_that_is_left_out_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student_id", "slope", "p_value", "r"], ["s1", 1, 2, 3]):
        book.active.append(row)
    book.create_sheet("Section B").append(["student_id", "First", "Second", "Third"])
    book.create_sheet("Notes").append(["Read me"])
    book.save(path := tmp_path / "a.xlsx")
    inbox = read_submissions([path], assignment_ids=["hw"], boxes=BOXES, columns={})
    assert [one.answers for one in inbox.submissions] == [("1", "2", "3")]
    assert ["'Section B' was left out" in note for note in inbox.notes] == [True]
