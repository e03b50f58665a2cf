"""The latent factors on the page."""

from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.page.predictors.factors.curve import CURVE, PENALTIES
from webapp.page.predictors.factors.learning import ROUND, Learning
from webapp.page.predictors.factors.slides import LESSON
from webapp.page.predictors.factors.working import margins, parts, sources
from webapp.page.unit import Switch, Tab, Unit

SWITCH = Switch(
    "Latent factors",
    "factors",
    value=lambda table: 2 if len(table.ratings) <= MAX_REFIT_RATINGS else 50,
    look="predictor=factors&panel=learning&why=&round=",
)
UNIT = Unit(
    "factors",
    "Factors",
    parts,
    sources,
    LESSON,
    margins,
    SWITCH,
    Tab("learning", "Learning", Learning),
    (CURVE, PENALTIES, ROUND),
    singular="factor model",
)
