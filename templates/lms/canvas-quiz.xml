<?xml version="1.0" encoding="UTF-8"?>
{% macro metadata(type, points) %}
<itemmetadata><qtimetadata>
  <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ type }}_question</fieldentry></qtimetadatafield>
  <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points|decimal }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
{%- endmacro %}
{% macro material(html) %}
<material><mattext texttype="text/html">{{ html|forceescape }}</mattext></material>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ title }}"><section ident="root_section">
{% for question in questions %}
{% if question.intro %}
<item ident="{{ name }}-{{ question.problem }}" title="{{ question.problem }} {{ question.code }}">
{{ metadata("text_only", 0) }}
<presentation>{{ material(question.intro) }}</presentation>
</item>
{% endif %}
{% for blank in question.blanks %}
<item ident="{{ name }}-q{{ blank.box.number }}" title="Q{{ blank.box.number }}">
{% if blank.choices %}
{{ metadata("multiple_answers" if blank.several else "multiple_choice", blank.points) }}
{% else %}
{{ metadata("numerical" if blank.bands else "essay" if blank.box.is_written else "short_answer", blank.points) }}
{% endif %}
<presentation>
  {{ material(blank.exhibits + question.stamped(blank)) }}
  {% if blank.choices %}
  <response_lid ident="response1" rcardinality="{{ 'Multiple' if blank.several else 'Single' }}"><render_choice>
    {% for choice in blank.choices %}
    <response_label ident="c{{ loop.index }}">{{ material(choice.text) }}</response_label>
    {% endfor %}
  </render_choice></response_lid>
  {% else %}
  <response_str ident="response1" rcardinality="Single"><render_fib fibtype="{{ 'Decimal' if blank.bands else 'String' }}"><response_label ident="answer1"/></render_fib></response_str>
  {% endif %}
</presentation>
{% if blank.choices or blank.bands %}
<resprocessing>
  <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
  <respcondition continue="No"><conditionvar>
    {% if blank.several %}
    <and>
      {% for choice in blank.choices %}
      {% set chosen %}<varequal respident="response1">c{{ loop.index }}</varequal>{% endset %}
      {% if choice.right %}{{ chosen }}{% else %}<not>{{ chosen }}</not>{% endif +%}
      {% endfor %}
    </and>
    {% elif blank.choices %}
    {% for choice in blank.choices %}
    {% if choice.right %}
    <varequal respident="response1">c{{ loop.index }}</varequal>
    {% endif %}
    {% endfor %}
    {% else %}
    {# Canvas rounds what is typed to four decimals, so the limits must allow for that. #}
    {% set low, high = blank.bands[0][:2] %}
    <vargte respident="response1">{{ [low, low|round(4)]|min|decimal }}</vargte>
    <varlte respident="response1">{{ [high, high|round(4)]|max|decimal }}</varlte>
    {% endif %}
  </conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
</resprocessing>
{% endif %}
</item>
{% endfor %}
{% endfor %}
</section></assessment>
</questestinterop>
