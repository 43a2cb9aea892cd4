<?xml version="1.0" encoding="UTF-8"?>
{# Essay questions, because any other type would tell students that they are right or wrong. #}
<quiz>
<question type="category"><category><text>$course$/top/{{ assignment.id }}/answer sheet</text></category></question>
{% for question in questions %}
{% for blank in question.blanks %}
<question type="essay">
<name><text>Q{{ "%03d" % blank.box.number }} {{ blank.box.column }}</text></name>
<questiontext format="html"><text>{{ question.stamped(blank)|cdata }}</text></questiontext>
<defaultgrade>{{ blank.points|decimal }}</defaultgrade>
<responseformat>plain</responseformat>
<responserequired>1</responserequired>
<responsefieldlines>{{ 8 if blank.box.is_written else 2 }}</responsefieldlines>
<attachments>0</attachments>
</question>
{% endfor %}
{% endfor %}
</quiz>
