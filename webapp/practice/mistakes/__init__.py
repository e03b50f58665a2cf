"""What students get wrong, in a module for each stage. A mistake is a small change to the real calculation."""

from webapp.model.method import Method
from webapp.practice.mistakes import baseline, factors, neighborhood, rmse, similarity
from webapp.practice.mistakes.mistake import Mistake

__all__ = ["MISTAKES", "Mistake", "mistakes_for"]

# Where two give the same number, the earlier is named first.
MISTAKES = (*baseline.MISTAKES, *similarity.MISTAKES, *neighborhood.MISTAKES, *rmse.MISTAKES, *factors.MISTAKES)


def mistakes_for(skill: str, method: Method) -> list[Mistake]:
    """Return the mistakes that could explain an answer: those made at this step, and then those made earlier."""
    possible = [mistake for mistake in MISTAKES if mistake.by_hand and mistake.applies(method)]
    return [each for each in possible if skill in each.at] + [each for each in possible if skill in each.reaches]
