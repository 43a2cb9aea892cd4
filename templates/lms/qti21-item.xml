<?xml version="1.0" encoding="UTF-8"?>
{% macro award(points) %}
<setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ points|decimal }}</baseValue></sum></setOutcomeValue>
{%- endmacro %}
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ name }}" title="{{ question.problem }} {{ question.code }}" adaptive="false" timeDependent="false">
{% for blank in question.blanks %}
{% set id = "Q%d" % blank.box.number %}
{% if blank.choices %}
<responseDeclaration identifier="{{ id }}" cardinality="{{ 'multiple' if blank.several else 'single' }}" baseType="identifier"><correctResponse>
  {% for choice in blank.choices %}{% if choice.right %}<value>{{ id }}-{{ loop.index }}</value>{% endif %}{% endfor +%}
</correctResponse></responseDeclaration>
{% elif blank.bands %}
<responseDeclaration identifier="{{ id }}" cardinality="single" baseType="float"><correctResponse><value>{{ blank.key|decimal }}</value></correctResponse></responseDeclaration>
{% else %}
<responseDeclaration identifier="{{ id }}" cardinality="single" baseType="string"/>
{% endif %}
{% endfor %}
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ question.blanks|sum(attribute="points")|decimal }}</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="FEEDBACK" cardinality="multiple" baseType="identifier"/>
<itemBody>
<div>{{ question.intro or question.stamp }}</div>
{% for blank in question.blanks %}
{% set id = "Q%d" % blank.box.number %}
<div>{{ blank.exhibits }}{{ blank.prompt }}</div>
{% if blank.choices %}
<choiceInteraction responseIdentifier="{{ id }}" shuffle="false" maxChoices="{{ 0 if blank.several else 1 }}">
  {% for choice in blank.choices %}
  <simpleChoice identifier="{{ id }}-{{ loop.index }}">{{ choice.text }}</simpleChoice>
  {% endfor %}
</choiceInteraction>
{% elif blank.box.is_written %}
<extendedTextInteraction responseIdentifier="{{ id }}" expectedLines="6"/>
{% else %}
<p><textEntryInteraction responseIdentifier="{{ id }}" expectedLength="15"/></p>
{% endif %}
{% endfor %}
</itemBody>
{% if question.code %}
<responseProcessing>
<setOutcomeValue identifier="SCORE"><baseValue baseType="float">0</baseValue></setOutcomeValue>
{% for blank in question.blanks if not blank.box.is_written %}
{% set id = "Q%d" % blank.box.number %}
<responseCondition>
  {% if blank.choices %}
  <responseIf><match><variable identifier="{{ id }}"/><correct identifier="{{ id }}"/></match>{{ award(blank.points) }}</responseIf>
  {% endif %}
  {% for band in blank.bands %}
  {% if loop.first %}
  <responseIf>
    <equal toleranceMode="absolute" tolerance="{{ [blank.key - band.low, 0]|max|decimal }} {{ [band.high - blank.key, 0]|max|decimal }}"><correct identifier="{{ id }}"/><variable identifier="{{ id }}"/></equal>
    {{ award(blank.points) }}
  </responseIf>
  {% else %}
  <responseElseIf>
    <and><gte><variable identifier="{{ id }}"/><baseValue baseType="float">{{ band.low|decimal }}</baseValue></gte><lte><variable identifier="{{ id }}"/><baseValue baseType="float">{{ band.high|decimal }}</baseValue></lte></and>
    {{ award(blank.points * band.credit) }}
    <setOutcomeValue identifier="FEEDBACK"><multiple><variable identifier="FEEDBACK"/><baseValue baseType="identifier">{{ id }}-mistake-{{ loop.index0 }}</baseValue></multiple></setOutcomeValue>
  </responseElseIf>
  {% endif %}
  {% endfor %}
</responseCondition>
{% endfor %}
</responseProcessing>
{% for blank in question.blanks %}
{% for band in blank.bands[1:] %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="Q{{ blank.box.number }}-mistake-{{ loop.index }}" showHide="show">Q{{ blank.box.number }}: {{ band.feedback }}</modalFeedback>
{% endfor %}
{% endfor %}
{% endif %}
</assessmentItem>
