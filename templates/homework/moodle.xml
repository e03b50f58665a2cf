{# Each version is one Embedded Answers (Cloze) question. Moodle takes the first alternative that matches, and "*"
   matches any number. Feedback may not hold ~ or }, and the wording has neither. #}
{% import "homework/parts.html" as parts %}
{% macro gap(task) -%}
  {% if task.choices -%}
    {1:MULTICHOICE:{% for line, name in task.choices %}
      {%- set likely = task.likely | selectattr("value", "eq", line) | list %}
      {{- "~" if not loop.first }}
      {%- if line == task.key.answer %}={{ name }}{% else %}%0%{{ name }}#{{ (likely[0].feedback | join(" ") if likely else task.hint) | safe }}{% endif %}
    {%- endfor %}}
  {%- else -%}
    {1:NUMERICAL:={{ parts.plain(task.key.answer) }}:{{ task.key.tolerance }}
    {%- for value in task.also %}~={{ parts.plain(value) }}:0.005{% endfor %}
    {%- for each in task.likely %}~%0%{{ parts.plain(each.value) }}:{{ parts.plain(each.tolerance) }}#{{ each.feedback | join(" ") | safe }}{% endfor -%}
    ~%0%*#{{ task.hint | safe }}}
  {%- endif %}
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  <question type="category">
    <category><text>$course$/top/Predicting ratings {{ order.seed }}</text></category>
  </question>
  {% for v in versions %}
  <question type="cloze">
    <name><text>Version {{ "%03d" % v.number }} (exercise {{ v.exercise.seed }})</text></name>
    <questiontext format="html"><text>{% filter forceescape %}
{{ parts.givens(v, order.skills) }}
<ol>
{% for task in v.tasks %}
<li><p>{{ task.prompt }} {{ gap(task) }}</p></li>
{% endfor %}
</ol>
    {% endfilter %}</text></questiontext>
    <generalfeedback format="html"><text></text></generalfeedback>
  </question>
  {% endfor %}
</quiz>
