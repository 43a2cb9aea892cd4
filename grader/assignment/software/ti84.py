"""The screen of a TI-84 after LinRegTTest."""

import numpy as np

from grader.assignment.software.program import (
    Block,
    Fit,
    Printed,
    Program,
    Texts,
    rounded,
    significant,
    spelled,
)
from grader.statistics.arrays import Array
from grader.statistics.numbers import magnitude

_LINES = {
    **{"t": "t", "p": "p_value", "df": "df_error", "a": "intercept", "b": "slope", "s": "s"},
    **{"r²": "r_squared", "r": "r"},
}


def _shown(values: Array) -> Printed:
    leading = magnitude(values)
    plain = rounded(values, np.minimum(9 - leading, 10))
    return spelled(np.where((leading < -3) | (leading > 9), significant(values, 8), plain), _text)


def _text(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e10:
        text = f"{value:.10g}"
        return text.replace("0.", ".", 1) if abs(value) < 1 else text
    digits, exponent = f"{value:.7E}".split("E")
    return f"{digits.rstrip('0').rstrip('.')}E{int(exponent)}"


def _cells(fit: Fit) -> dict[str, Printed]:
    return {name: _shown(fit(name)) for name in _LINES.values()}


def _screen(cell: Texts) -> str:
    lines = ["LinRegTTest", "y=a+bx", f"β{cell['side']}0 and ρ{cell['side']}0"]
    return "\n".join(lines + [f"{label}={cell[name]}" for label, name in _LINES.items()])


_SCREEN = Block("screen", write=_screen, written=tuple(_LINES.values()))
PROGRAM = Program("TI-84", _cells, (_SCREEN,), fixed_width=True, any_side=True)
