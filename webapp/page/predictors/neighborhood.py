"""The neighborhood on the page."""

from collections.abc import Iterator

from webapp.model.ratings import Index
from webapp.page.prediction import Part, Prediction
from webapp.page.predictors.baseline import baseline_parts
from webapp.page.predictors.neighborhood_slides import LESSON
from webapp.page.scene import Scene
from webapp.page.unit import Sources, Unit


def parts(p: Prediction) -> Iterator[Part]:
    if not (p.fit.method.combine == "ratings" and p.used):
        yield from baseline_parts(p, p.working.start)
        yield Part("baseline", 0)
    yield from (Part("term", term.contribution, term) for term in p.listed)
    if rest := p.used[len(p.listed) :]:
        yield Part("rest", sum(term.contribution for term in rest), len(rest))
    yield Part("clip", p.working.neighborhood - p.working.raw_neighborhood)


def sources(scene: Scene, p: Prediction, rows: Index, columns: Index) -> Sources:
    terms = p.working.terms
    lit = {(term.user, term.movie): None if term.rating is None else term.contribution for term in terms}
    return Sources(lit, tuple((scene.compared, term.neighbor) for term in terms))


UNIT = Unit("neighborhood", "Neighborhood", parts, sources, LESSON)
