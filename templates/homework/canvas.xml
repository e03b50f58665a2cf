{# QTI 1.2. Canvas has no question with several numbers, so each question is a group that draws one version.
   Its importer gives full marks to every range that a numerical question lists, whatever score is set for it. So only
   right answers are listed, and the mistakes go into the comment for any wrong answer. #}
{% import "homework/parts.html" as parts %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro text() %}<material><mattext texttype="text/html">{{ caller() | trim | forceescape }}</mattext></material>{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ order.identity }}" title="Predicting ratings">
<section ident="root_section">
{% for place in range(versions[0].tasks | length) %}
<section ident="{{ order.identity }}_{{ place }}" title="{{ place + 1 }}. {{ versions[0].tasks[place].title }}">
  <selection_ordering><selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>1</points_per_item></selection_extension>
  </selection></selection_ordering>
  {% for v in versions %}
  {% set task = v.tasks[place] %}
  {% set key = task.key %}
  <item ident="{{ order.identity }}_{{ place }}_{{ v.number }}" title="{{ task.title }}, version {{ v.number }}">
    <itemmetadata><qtimetadata>
      {{ field("question_type", "multiple_choice_question" if task.choices else "numerical_question") }}
      {{ field("points_possible", 1) }}
    </qtimetadata></itemmetadata>
    <presentation>
      {% call text() %}<div>{{ parts.givens(v, [key.question.predictor or key.question.skill]) }}<p><b>{{ task.prompt }}</b></p></div>{% endcall +%}
      {% if task.choices %}
      <response_lid ident="response1" rcardinality="Single"><render_choice>
        {% for line, name in task.choices %}
        <response_label ident="{{ line + 1 }}"><material><mattext texttype="text/plain">{{ name }}</mattext></material></response_label>
        {% endfor %}
      </render_choice></response_lid>
      {% else %}
      <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
      {% endif %}
    </presentation>
    <resprocessing>
      <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
      {% for each in task.likely if task.choices %}
      <respcondition continue="Yes">
        <conditionvar><varequal respident="response1">{{ each.value | int + 1 }}</varequal></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="{{ each.value | int + 1 }}_fb"/>
      </respcondition>
      {% endfor %}
      <respcondition continue="No">
        {% if task.choices %}
        <conditionvar><varequal respident="response1">{{ key.answer | int + 1 }}</varequal></conditionvar>
        {% else %}
        {% set answer = key.answer | round(4) %}
        <conditionvar><or>
          <varequal respident="response1">{{ parts.plain(answer) }}</varequal>
          <and>
            <vargte respident="response1">{{ parts.plain(answer - key.tolerance) }}</vargte>
            <varlte respident="response1">{{ parts.plain(answer + key.tolerance) }}</varlte>
          </and>
        </or></conditionvar>
        {% endif %}
        <setvar action="Set" varname="SCORE">100</setvar>
      </respcondition>
      {% for value in task.also %}
      <respcondition continue="No">
        <conditionvar><varequal respident="response1">{{ parts.plain(value) }}</varequal></conditionvar>
        <setvar action="Set" varname="SCORE">100</setvar>
      </respcondition>
      {% endfor %}
      <respcondition continue="Yes">
        <conditionvar><other/></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/>
      </respcondition>
    </resprocessing>
    <itemfeedback ident="general_incorrect_fb"><flow_mat>
      {% call text() %}<p>{{ task.hint }}</p>{% for each in task.likely if not task.choices %}<p>{{ each.feedback.headline }}</p>{% endfor %}{% endcall +%}
    </flow_mat></itemfeedback>
    {% for each in task.likely if task.choices %}
    <itemfeedback ident="{{ each.value | int + 1 }}_fb"><flow_mat>{% call text() %}{{ each.feedback | join(" ") }}{% endcall %}</flow_mat></itemfeedback>
    {% endfor %}
  </item>
  {% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
