"""What a fit shows of its working is what it computed."""

import numpy as np
from hypothesis import assume, given
from numpy.testing import assert_allclose
from pytest import approx

from tests.model.tables import all_cells, example, methods, ratings_of, repeatable, tables
from tests.reference import Loops
from webapp.model.fit import Fit
from webapp.model.method import Method
from webapp.model.scale import Scale


def fit_and_loops(ratings, method):
    training = ratings.training
    assume(len(training))
    cells = zip(training.users.tolist(), training.movies.tolist(), strict=True)
    loops = Loops(dict(zip(cells, training.values.tolist(), strict=True)), *ratings.shape, Scale(), method)
    return Fit(training, Scale(), method), loops


@repeatable
@given(ratings=tables(), method=methods)
def test_the_steps_add_up_to_the_prediction(either_way, ratings, method):
    fit, loops = fit_and_loops(ratings, method)
    users, movies = (each[::7] for each in all_cells(ratings.shape))
    predictions = {each: fit.predict(each, users, movies) for each in fit.predictors}
    for index, cell in enumerate(zip(users.tolist(), movies.tolist(), strict=True)):
        working = fit.working(*cell)
        used = [term for term in working.terms if term.rating is not None]
        assert working.raw_baseline == approx(working.mean + working.user_bias + working.movie_bias)
        assert working.start == approx(loops.start(cell))
        assert working.baseline == loops.clipped(working.raw_baseline) == predictions["baseline"][index]
        damping = method.damping if method.combine == "errors" else 0
        assert working.divisor == approx(sum(abs(term.similarity) for term in used) + damping)
        for term in used:
            opinion = term.error if method.combine == "errors" else term.rating
            assert term.contribution == approx(term.similarity * opinion / working.divisor)
        base = 0 if used and method.combine == "ratings" else working.start
        assert working.raw_neighborhood == approx(base + sum(term.contribution for term in working.terms))
        assert working.neighborhood == loops.clipped(working.raw_neighborhood)
        assert working.neighborhood == approx(predictions["neighborhood"][index], abs=1e-12)

        rater, item = loops.cell(*cell)
        pool = loops.neighbors(rater, item)
        chosen, rest = pool[: method.k], pool[method.k :]
        assert [term.neighbor for term in working.terms] == [other for other, _ in chosen]
        assert list(working.tied) == [
            other for other, value in rest if round(abs(value), 9) == round(abs(chosen[-1][1]), 9)
        ]
        allowed = [value for value in loops.similarities[item] if value and (value > 0 or method.rank == "absolute")]
        assert working.candidates == len(allowed)
        for term in working.terms:
            assert (term.user, term.movie) == loops.cell(rater, term.neighbor)
            assert term.rating == loops.training.get((term.user, term.movie))
            assert term.shared == len(loops.compared[item].keys() & loops.compared[term.neighbor].keys())


@repeatable
@given(ratings=tables(), method=methods)
def test_a_pair_and_the_heat_map_show_the_similarities_in_use(either_way, ratings, method):
    fit, loops = fit_and_loops(ratings, method)
    items = np.arange(len(loops.compared))[::-1]
    found = fit.similarities(items)
    assert_allclose(found.values, np.array(loops.similarities, np.float64)[::-1, ::-1], rtol=0, atol=1e-9)
    for place, second in enumerate(items.tolist()):
        pair = fit.pair(int(items[0]), second)
        assert pair.similarity == approx(loops.similarities[items[0]][second], abs=1e-9)
        assert pair.shared.tolist() == sorted(loops.compared[items[0]].keys() & loops.compared[second].keys())
        assert len(pair.shared) == found.shared[0, place]
        assert pair.product == approx(pair.vectors[0] @ pair.vectors[1], abs=1e-9)
        if pair.counts == (len(pair.shared),) * 2:
            assert pair.lengths == approx(np.linalg.norm(pair.vectors, axis=1).tolist(), abs=1e-9)
        if pair.similarity is not None:
            assert pair.cosine == approx(pair.product / pair.lengths[0] / pair.lengths[1], abs=1e-9)
            assert pair.similarity == approx(pair.cosine * pair.shrink, abs=1e-9)


def test_a_neighbor_that_the_user_did_not_rate_is_shown_and_adds_nothing():
    working = Fit(example()[2].training, Scale(), Method()).working(2, 0)
    assert [(term.neighbor, term.rating, term.contribution) for term in working.terms] == [(2, None, 0)]
    assert working.neighborhood == working.baseline == approx(2.8)


def test_a_tie_goes_to_the_earlier_column():
    working = Fit(ratings_of([[1, 2, 4, 5]]), Scale(), Method(center="none")).working(0, 2)
    assert [term.neighbor for term in working.terms] == [0]
    assert working.tied == (1, 3)
