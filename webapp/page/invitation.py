"""How students join."""

from dataclasses import dataclass
from functools import lru_cache

import segno
from markupsafe import Markup


@dataclass(frozen=True)
class Invitation:
    base: str
    code: str
    ticket: str
    joined: int

    @property
    def link(self) -> str:
        return f"{self.base}/join/{self.ticket}"

    @property
    def qr(self) -> Markup:
        return _qr(self.link)

    @property
    def short(self) -> str:
        return self.base.partition("://")[2]

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"


@lru_cache(maxsize=1)
def _qr(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="white", title="QR code to join"))
