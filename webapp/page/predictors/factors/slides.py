"""The lesson's chapter on latent factors."""

from dataclasses import replace

from webapp.page.excerpt import CELL
from webapp.page.grid import Face, Margin
from webapp.page.predictors.factors.working import margins
from webapp.page.slide import RmseSlide, Slide, Step

SLIDES = "predictors/factors/lesson/"


class FactorSlide(Slide):
    @property
    def margins(self) -> tuple[Margin, ...]:
        return margins(self.fit)

    @property
    def working_width(self) -> int:
        return 420 + (CELL + 8) * len(self.margins) // 2

    def face(self, shown: int) -> Face:
        return Face(margins=self.margins)


class ProductSlide(FactorSlide):
    def face(self, shown: int) -> Face:
        face = self.predicted(everywhere=True) if shown else Face()
        return replace(
            face, margins=self.margins, chosen=self.cell, named=(("user", self.cell[0]), ("movie", self.cell[1]))
        )


LESSON = (
    Step("tastes-and-traits", "Factors", SLIDES + "idea.html", FactorSlide, covers=0),
    Step("taste-times-trait", "Factors", SLIDES + "product.html", ProductSlide),
    Step("factors-rmse", "Factors", "lesson/rmse.html", RmseSlide),
)
