"""Personal data, fair marks and feedback that teaches, for simple linear regression."""

lazy from grader.errors import GraderError
lazy from grader.files.config import load
lazy from grader.jobs.generate import generate
lazy from grader.jobs.grade import grade
lazy from grader.jobs.memory import draw, mark
lazy from grader.statistics.solver import solve

__all__ = ["GraderError", "draw", "generate", "grade", "load", "mark", "solve"]
