"""Regression output as each program prints it."""

from grader.assignment.settings import Software
from grader.assignment.software import excel, minitab, r, spss, ti84

PROGRAMS = {
    Software.SPSS: spss.PROGRAM,
    Software.R: r.PROGRAM,
    Software.MINITAB: minitab.PROGRAM,
    Software.EXCEL: excel.PROGRAM,
    Software.TI84: ti84.PROGRAM,
}
