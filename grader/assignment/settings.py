"""The shape of a config, a scenario and a topic, as instructors write them.

The docstrings of the settings are what editors show, through the JSON Schema.
"""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, WithJsonSchema

from grader.assignment.deadline import Deadline
from grader.assignment.rules import Attempts, Feedback, Marking, Tolerance
from grader.assignment.schema import (
    FixedOrSpan,
    Level,
    Name,
    Number,
    PartId,
    Points,
    Section,
    Span,
    one_or_more,
)
from grader.assignment.website import Website
from grader.statistics.declared.inference import Alternative
from grader.statistics.quantity import Notation

MOST_ROWS = 10_000
USUALLY_GIVEN = ("rows", "scatterplot")
Texts = Annotated[tuple[str, ...], one_or_more(str)]
Condition = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]


class Variable(Section):
    name: str = ""
    """As it reads in a sentence, such as `heart rate`. With `data`, the heading of its column."""
    unit: str = ""
    """In the plural, such as `years`."""
    decimals: Annotated[int, Field(ge=0, le=10)] | None = None
    """Simulated values are rounded to this many decimals."""
    limits: Span | None = None
    """[lowest, highest] that is possible. Simulated data that pass them are drawn again."""


class Explanatory(Variable):
    one_unit: str = "unit"
    """Completes "for each extra ...", such as `year`."""
    range: Span | None = None
    """[low, high], between which each student's x are drawn."""
    values: Annotated[tuple[Number, ...], Field(min_length=3, max_length=MOST_ROWS)] | None = None
    """The same x for every student, in place of a range."""


class Model(Section):
    alpha: FixedOrSpan | None = None
    """The intercept: a number, or [low, high] to draw one for each student."""
    beta: FixedOrSpan | None = None
    """The slope: a number, or [low, high]."""
    sigma: FixedOrSpan | None = None
    """The standard deviation about the line: a number, or [low, high]."""


class Published(Section):
    x: Annotated[tuple[Number, ...], Field(min_length=3)]
    """The values of x."""
    y: tuple[Number, ...]
    """The values of y, in the same order."""
    source: str
    """The credit that handouts show."""


class Scenario(Section):
    title: str = ""
    """The problem's heading."""
    story: str = ""
    """Where the data come from, in Markdown with $TeX$. `{{ n }}` is the number of rows."""
    source: str = ""
    """A credit, shown under the story."""
    individual: str = "case"
    """What one row is, such as `child`."""
    individuals: str = "cases"
    """The same in the plural."""
    experiment: bool = False
    """True if x was assigned at random, so that a slope may be read as cause and effect."""
    model: Model | None = None
    """y is drawn about E(y) = alpha + beta x, with standard deviation sigma."""
    published: Published | None = None
    """The real data behind the story, which `data: published` uses."""
    n: Annotated[int, Field(ge=3, le=MOST_ROWS)] | None = None
    """How many rows each student gets."""
    x: Explanatory = Field(default_factory=Explanatory)
    """The explanatory variable."""
    y: Variable = Field(default_factory=Variable)
    """The response variable."""


class Option(Section):
    text: str
    """What the student reads."""
    when: Condition = "0"
    """`true`, or a formula that is true where this option is right. By default it never is."""
    feedback: str = ""
    """Why it is right or wrong."""
    mistake: str = ""
    """The id of the misconception that choosing it wrongly shows."""


class WrongFormula(Section):
    formula: str
    """What a student who makes the mistake works out."""
    mistake: str
    """The id of a standard mistake, or of a misconception."""
    feedback: str = ""
    """What that student is told. By default, the mistake's lesson."""


class Sentence(Section):
    text: str
    """Some of a model answer."""
    when: Condition = "1"
    """A formula that is true for the students whose model answer has it. By default all have."""


def _bare_text(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


class RubricItem(Section):
    text: str
    """What an answer must do to earn it."""
    points: Annotated[float, Field(gt=0, le=1e6)] = 1
    """What that is worth."""
    quotes: str = ""
    """A quantity that such an answer gives. Whether it does is a hint to the marker."""


class PartSettings(Section):
    text: str = ""
    """The question, in Markdown with $TeX$ and {{ slots }}."""
    points: Points = 1
    """What it is worth."""
    formula: Texts = ()
    """The answer, over other quantities. List several where there are several honest routes."""
    name: str = ""
    """What the quantity is called in a worked solution."""
    symbol: Annotated[tuple[str, ...], Field(max_length=2), one_or_more(str)] = ()
    """Its symbol in TeX, or one for each notation."""
    limits: Span | None = None
    """[lowest, highest] that the answer can possibly be."""
    proportion: bool = False
    """True lets students answer with a percentage."""
    p_value: bool = False
    """True lets students answer with a bound, such as p < .001."""
    exact: bool = False
    """True for a count, which nobody rounds."""
    upper_end_of: str = ""
    """For the upper end of an interval, the id of the lower."""
    wrong: tuple[WrongFormula, ...] = ()
    """Wrong answers that marking should recognise."""
    options: Annotated[tuple[Option, ...], Field(max_length=12)] = ()
    """Makes the part a choice."""
    several: bool = False
    """True if more than one option may be right."""
    rubric: Annotated[tuple[RubricItem, ...], Field(max_length=9)] = ()
    """Makes the part a written one, which a person marks. Its points are those of the items."""
    answer: Annotated[
        tuple[Annotated[Sentence, BeforeValidator(_bare_text)], ...],
        Field(max_length=50),
        one_or_more(str | Sentence),
    ] = ()
    """A written part's model answer, with {{ slots }}, or a list of its sentences."""
    line: tuple[str, str] | None = None
    """Makes the part an equation: the ids of its intercept and its slope."""
    requires: str = ""
    """A formula. Data on which it is false are drawn again, so that the answer is clear."""
    given: bool = False
    """True for a figure that the handout states, which no student has to work out."""
    each_row: bool = False
    """True repeats the part for each row of the data, whose number is `row`."""
    adds_up_to: str = ""
    """With `each_row`, the quantity that is the total of the column."""
    show: Texts = ()
    """The ids of the exhibits that the part is answered from."""

    @property
    def defines_answer(self) -> bool:
        """Otherwise it only words a quantity that exists already."""
        return bool(self.formula or self.options or self.rubric or self.line)


class Asked(PartSettings):
    part: str
    """The id of a part or topic; or a new id, with `formula`, `options`, `rubric` or `line`."""
    tolerance: Tolerance | None = None
    """Plain limits for this part."""
    right: Annotated[tuple[PositiveInt, ...], one_or_more(int)] = ()
    """The number of a choice's right option, from 1, in place of its `when` and `requires`."""
    drop: bool = False
    """True takes the part out of the marks and keeps its number."""
    credit_everyone: bool = False
    """True gives its points to everyone who handed in."""


class PlotSettings(Section):
    x: str
    """A formula that gives a value for each row."""
    y: str
    """Likewise, for the vertical axis."""
    x_label: str
    """The title of the horizontal axis."""
    y_label: str
    """The title of the vertical axis."""
    line: tuple[str, str] | None = None
    """Formulas for the intercept and slope of a line to draw."""


class ExhibitSettings(Section):
    title: str = ""
    """Its caption."""
    text: str = ""
    """A statement, alone or above the table or plot. `[?id]` is a gap for that part's answer."""
    head: Annotated[tuple[str, ...], Field(max_length=12)] = ()
    """The headings of a table."""
    each_row: tuple[str, ...] = ()
    """Cells that are repeated for each row of the data, ahead of `rows`."""
    rows: Annotated[tuple[tuple[str, ...], ...], Field(max_length=100)] = ()
    """Lists of cells. A cell is prose, or `?id` for the answer box of that part."""
    plot: PlotSettings | None = None
    """A scatterplot of any two columns."""
    note: str = ""
    """Small print below."""


class Misconception(Section):
    title: str
    """Completes "14 students ..."."""
    lesson: str
    """What to learn, with no numbers from the data."""


class Topic(Section):
    title: str
    """What `grader list` calls it."""
    parts: dict[PartId, PartSettings] = Field(default_factory=dict)
    """By id. One with neither `formula` nor `options` words a quantity that exists already."""
    ask: tuple[str, ...] = ()
    """The parts and topics that its name stands for; by default, its own parts that have a text."""
    show: Texts = ()
    """Exhibits to show when the whole topic is asked."""
    exhibits: dict[PartId, ExhibitSettings] = Field(default_factory=dict)
    """Statements, tables and plots, by id."""
    misconceptions: dict[PartId, Misconception] = Field(default_factory=dict)
    """Mistakes that options and wrong formulas can name, by id."""


class Pattern(StrEnum):
    NONE = "none"
    OUTLIER = "outlier"
    INFLUENTIAL = "influential"
    LEVERAGE = "leverage"
    CURVATURE = "curvature"
    FAN = "fan"
    NO_RELATIONSHIP = "no-relationship"


class Software(StrEnum):
    SPSS = "spss"
    R = "r"
    MINITAB = "minitab"
    EXCEL = "excel"
    TI84 = "ti84"


def _bare_id(value: Any) -> Any:
    return {"part": value} if isinstance(value, str) else value


class ProblemSettings(Scenario):
    id: Name
    """Names the problem's files and answer columns."""
    scenario: str = ""
    """A scenario to start from. The problem's own settings go over it."""
    data: str = ""
    """A table of real data in place of a model, or `published` for the scenario's own."""
    plant: Annotated[tuple[Pattern, ...], Field(max_length=20), one_or_more(Pattern)] = ()
    """A pattern to put into simulated data, or a list from which each student gets one."""
    predict_at: Annotated[tuple[Number, ...], Field(max_length=6), one_or_more(float)] = ()
    """The x at which to predict, or a list of them. By default one is drawn for each student."""
    observation: Annotated[int, Field(ge=1)] | None = None
    """The row, from 1, whose residual is asked. By default one is drawn for each student."""
    confidence: Level = 0.95
    """The level of intervals, as 0.95 or 95%."""
    significance: Level | None = None
    """The level of the test. By default it is 1 − confidence."""
    null_slope: Number = 0.0
    """The slope under the null hypothesis."""
    alternative: Alternative = Alternative.TWO_SIDED
    """The side of the alternative hypothesis."""
    gives: Annotated[tuple[str, ...], Field(max_length=60), one_or_more(str)] = USUALLY_GIVEN
    """What students work from: rows, plots, figures, the equation or software output."""
    software: Software = Software.SPSS
    """The program whose output is given."""
    blank: Texts = ()
    """The quantities whose cells in the output are left empty."""
    summary: bool = False
    """True is short for `gives: [summary]`."""
    ask: Annotated[
        tuple[Annotated[Asked, BeforeValidator(_bare_id)], ...],
        Field(min_length=1, max_length=200),
        one_or_more(str | Asked),
    ]
    """Parts and topics, in order. `grader list` shows them."""
    leave_out: Texts = ()
    """Parts of those topics that are not to be asked."""


class Config(Section):
    id: Name
    """Names the assignment in the course's record, and its output folder."""
    former_ids: Annotated[tuple[Name, ...], one_or_more(Name)] = ()
    """After a change of `id`, those that it had before, oldest first. Its data and work stay."""
    title: str = ""
    """The heading of handouts and feedback."""
    instructions: str = ""
    """Shown at the top of each handout, in Markdown."""
    seed: Annotated[str, Field(min_length=1)]
    """Any number or text. Keep it private: with the config, it gives everyone's data."""
    roster: str = "roster.csv"
    """The class list: student_id, name and email, or a learning system's own export."""
    notation: Notation = Notation.LETTERS
    """`ab` writes the line as a + bx, with α and β; `b0b1` as b₀ + b₁x, with β₀ and β₁."""
    paper: Literal["a4", "letter"] = "a4"
    """The size of PDF pages."""
    t_table: bool = False
    """True adds a table of critical values to handouts."""
    problems: Annotated[tuple[ProblemSettings, ...], Field(min_length=1, max_length=50)]
    """Each has its own data and its own parts."""
    marking: Marking = Field(default_factory=Marking)
    """Follow-through, tolerances and credit for named mistakes."""
    feedback: Feedback = Field(default_factory=Feedback)
    """What students' feedback pages show."""
    attempts: Attempts = Field(default_factory=Attempts)
    """How many attempts are allowed, and which counts."""
    columns: dict[str, str] = Field(default_factory=dict)
    """From a heading in a submissions file to the part that it answers, or to `ignore`."""
    deadline: Deadline | None = None
    """When work is due, and what lateness costs."""
    website: Website = Field(default_factory=Website)
    """How `grader serve` offers the assignment."""
