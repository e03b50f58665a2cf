"""Mistakes in a prediction from factors, and in one step of gradient descent."""

from webapp.model.factor_working import factor_working
from webapp.practice.calculation import Calculation, Change
from webapp.practice.descent import PENALTY, STEP
from webapp.practice.mistakes.mistake import Mistake, negated
from webapp.practice.question import Question

UPDATES = ("taste", "trait")


def _stepped(**settings: float) -> dict[str, Change]:
    """Take a step of gradient descent with another size or penalty."""

    def change(work: Calculation, question: Question, value: float) -> float:
        miss = work(question._replace(skill="miss"))
        return work.descent(question.cell).moved(miss, **settings)[question.skill]

    return dict.fromkeys(UPDATES, change)


def _new_taste(work: Calculation, question: Question, value: float) -> float:
    return work.descent(question.cell).with_new_taste(work(question._replace(skill="miss")))


def _summed(base: int, products: int) -> dict[str, Change]:
    """Predict with the baseline, and the sum of the products, each taken so many times."""

    def change(work: Calculation, question: Question, value: float) -> float:
        working = factor_working(work.fit, *question.cell)
        total = base * working.base + products * float(working.tastes @ working.traits)
        return work.clip(total) if base else total

    return {"factors": change}


MISTAKES = (
    Mistake(
        "baseline-only",
        ("factors",),
        (),
        "leaving taste × trait out of the prediction",
        "Stopped at the baseline",
        "The baseline is only where the prediction starts.",
        changes=_summed(1, 0),
        under=lambda method: method.factor_target == "errors",
    ),
    Mistake(
        "no-baseline",
        ("factors",),
        (),
        "adding up the products alone",
        "Left out the baseline",
        "The products only say how far to move. From where?",
        changes=_summed(0, 1),
        under=lambda method: method.factor_target == "errors",
    ),
    Mistake(
        "wrong-sign",
        ("factors",),
        (),
        "giving each product the wrong sign",
        "Turned the products' signs around",
        "When a taste and a trait agree, should the prediction go up or down?",
        changes=_summed(1, -1),
        under=lambda method: method.factor_target == "errors",
    ),
    Mistake(
        "wrong-sign",
        ("miss", *UPDATES),
        (),
        "taking the miss as prediction − rating",
        "Turned the miss around",
        "If the rating is above the prediction, should the prediction go up or down?",
        changes={"miss": negated},
    ),
    Mistake(
        "baseline-only",
        ("miss",),
        UPDATES,
        "leaving taste × trait out of the prediction",
        "Left out taste × trait",
        "The baseline is only where the prediction starts.",
        changes={"miss": lambda work, question, value: work(question._replace(skill="error"))},
    ),
    Mistake(
        "wrong-sign",
        UPDATES,
        (),
        "subtracting the step instead of adding it",
        "Stepped the wrong way",
        "A step should make the miss smaller. Would yours?",
        changes=_stepped(step=-STEP),
    ),
    Mistake(
        "penalty-added",
        UPDATES,
        (),
        "adding the penalty instead of subtracting it",
        "Added the penalty",
        "The penalty pulls toward zero.",
        changes=_stepped(penalty=-PENALTY),
    ),
    Mistake(
        "no-penalty",
        UPDATES,
        (),
        "leaving out the penalty",
        "Left out the penalty",
        "Each step also pulls the number a little toward zero.",
        changes=_stepped(penalty=0),
    ),
    Mistake(
        "new-taste",
        ("trait",),
        (),
        "using the new taste",
        "Used the new taste",
        "Both updates start from the numbers as they were before the step.",
        changes={"trait": _new_taste},
    ),
)
