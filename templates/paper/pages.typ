{# Jinja for Typst. Text enters only through `string` and `prose`; a hole is a whole string. #}
{% macro value() %}"{{ hole(*varargs) }}"{% endmacro %}

{% macro document() %}
#import "style.typ": *
#show: styled.with({{ string(assignment.title) }}, "{{ paper }}")
{{ caller() }}
{% endmacro %}

{% macro handouts() %}
{% call document() %}
#let student = json("students.json").first()
{# The footer is a style of all on the page. Were the name itself in it, Typst could reuse no layout. #}
#sheets(context json("students.json").first().first())[
#masthead({{ string(assignment.title) }}, {{ value("student") }}, {{ string(worth(assignment.max_points)) }})
{{ instructions }}

#{{ string(rounding_rule ~ " " ~ choice_rule) }}
{{ hole("problems") }}
{% if t_table %}
#block(breakable: false, width: 100%)[
== Critical values of $t$
Each entry is the value of $t$ that has the column’s area to its right.
#align(center, ruled(([df], {% for area in t_table.head %}"{{ area }}",{% endfor %}), ({% for row in t_table.rows %}{% for cell in row %}{{ string(cell) }},{% endfor %}{% endfor %})))
]
{% endif %}
]
{% endcall %}
{% endmacro %}

{% macro heading(variable, letter) -%}
[{% if variable.name != letter %}#{{ string(variable.name) }}, {% endif %}${{ letter }}${% if variable.unit %} \ #aside({{ string("(" ~ variable.unit ~ ")") }}){% endif %}]
{%- endmacro %}

{% macro handout() %}
#problem({{ string(problem.title) }}, {{ string(worth(problem.parts|sum(attribute="points"))) }})
#block(sticky: true)[{{ story }}]
{% for figures in figure_tables %}
#align(center, ruled(align: center, ({% for symbol, _ in figures %}[{{ prose(symbol) }}],{% endfor %}), ({% for _, number in figures %}[{{ prose(number) }}],{% endfor %})))
{% endfor %}
{% if blocks or problem.gives.plot %}
#evidence(({% for rows in blocks %}
ruled(([Row], {% if loop.length > 2 %}$x$, $y${% else %}{{ heading(problem.settings.x, "x") }}, {{ heading(problem.settings.y, "y") }}{% endif %}), (
{%- for row in rows %}"{{ row + 1 }}", {{ value("row", row, "data x") }}, {{ value("row", row, "data y") }},{% endfor %})),
{% endfor %}), {{ value("plot") if problem.gives.plot else "none" }})
{% endif %}
{% if problem.gives.data %}
#aside({{ string(csv_note ~ " " ~ problem.id ~ ".csv.") }})
{% endif %}
{% for exhibits, parts in layout %}
{% for shown in exhibits %}
{{ printout(shown) if shown.printed else exhibit(shown) }}
{% endfor %}
#parts({% for part in parts %}
part("{{ part.box.number }}.", [{{ prose(part.text) }}{% if part.several %} Choose all that apply.{% endif %}], "{{ "not counted" if part.dropped else worth(part.points) }}"
{%- if part.box.is_written %}, space: {{ 27 if part.rubric else 9 }}mm{% endif %}
{%- if part.options %}, options: ({% for option in part.options %}[{{ prose(option.text) }}],{% endfor %}), order: {{ value("order", part.id) }}{% endif %}),
{% endfor %})
{% endfor %}
{% endmacro %}

{% macro exhibit(shown) %}
#block(breakable: {{ "true" if shown.rows|length > 22 else "false" }}, sticky: {{ "false" if shown.boxes else "true" }}, width: 100%, above: 1.3em)[
{% if shown.title %}#strong[{{ prose(shown.title) }}]{% endif %}


{{ prose(shown.text) }}

{% if shown.rows %}
#ruled(labelled: true, ({% for cell in shown.head %}[{{ prose(cell) }}],{% endfor %}), (
{% for row in shown.rows %}
{% for cell in row %}{% if cell is string %}[{{ prose(cell) }}]{% else %}cell("{{ cell.number }}"){% endif %},{% endfor %}

{% endfor %}))
{% endif %}
{% if shown.plot %}
#align(center, plot({{ value("plot", shown.id) }}, 85mm))
{% endif %}
{% if shown.note or shown.boxes %}
#aside[{{ prose(shown.note) }}{% if shown.boxes %} #{{ string(table_worth(shown)) }}{% endif %}]
{% endif %}
]
{% endmacro %}

{% macro printed(text) -%}
{% for piece in split_at_cells(text) %}{{ string(piece) if loop.index is odd else " + " ~ value("printed", piece) ~ " + " }}{% endfor %}
{%- endmacro %}

{% macro printout(shown) %}
#printout({{ printed(shown.title) }}, [
{% if shown.fixed_width %}
#raw({{ printed(shown.text) }}, block: true)
{% elif shown.rows %}
#ruled(labelled: true, size: {{ "7.5pt" if shown.head|length > 6 else "9.5pt" }}, ({% for cell in shown.head %}{{ printed(cell) }},{% endfor %}), (
{% for row in shown.rows %}
{% for cell in row %}{{ printed(cell) if cell is string else 'cell("%d")' % cell.number }},{% endfor %}

{% endfor %}))
{% else %}
#({{ printed(shown.text) }})
{% endif %}
], {{ printed(shown.note) }}, {{ string(table_worth(shown) if shown.boxes else "") }})
{% endmacro %}

{% macro key() %}
{% call document() %}
#masthead({{ string(assignment.title) }}, "Key and worked solutions", "For the instructor only")
The formulas come first, then each student’s answers and working. Numbers are shown rounded, and every step was worked with all their digits.
#formulas({% for name, formula in formulas %}{{ string(name) }}, [{{ formula }}],{% endfor %})
#for student in json("students.json") {
sheets({{ value("student") }})[
#heading(level: 1, {{ value("student") }})
{{ hole("problems") }}
]}
{% endcall %}
{% endmacro %}

{% macro worked() %}
#problem({{ string(problem.title) }}, none)
#answers({% for part in problem.parts if not part.rubric %}("{{ part.box.number }}", {{ value("expected", part.id) }}),{% endfor %})
{% for part in problem.parts if part.rubric %}
#model-answer("{{ part.box.number }}", {{ value("plain", part.id) }}, {% for item in part.rubric %}[{{ prose(item.text) }} #{{ string("· " ~ worth(item.points)) }}],{% endfor %})
{% endfor %}
#working({% for step in steps %}[{{ prose(step.numbers) }}],{% endfor %})
{% endmacro %}
