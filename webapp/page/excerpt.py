"""The part of a table that a slide has room for, at a size that the back row can read."""

import re
from collections.abc import Mapping

from webapp.model.ratings import Index
from webapp.page.names import width
from webapp.page.scene import Scene
from webapp.store.document import Axis

# A table of up to this size is shown whole. Of a longer one fewer rows are, to leave room for saying so.
WHOLE_ROWS, ROWS, COLUMNS = 12, 9, 6
# Widths in pixels, at the smallest type (20 px) on the narrowest projector (1024 px).
SLIDE, LETTER, CELL = 960, 11, 62
WIDER = 130  # the table's share of what a window of 1280 px adds


def excerpt(scene: Scene, wanted: Mapping[Axis, list[int]], beside: int) -> tuple[Index, Index]:
    """Return the rows and the columns that leave so many pixels beside them, with the first wanted ones among them."""
    rows = scene.rows.excerpt(WHOLE_ROWS if len(scene.rows) <= WHOLE_ROWS else ROWS, wanted["user"])
    # A screen that others watch has no links, and must fit the narrowest of them.
    room = SLIDE + WIDER * (scene.links and scene.view.wide == "on") - beside - widest(scene, "user", rows)
    # Whatever the room, the columns come from one page, so that they change little from slide to slide.
    page = scene.columns.excerpt(COLUMNS, wanted["movie"][:1]).tolist()
    for count in range(COLUMNS, 1, -1):
        columns = scene.columns.excerpt(count, [*wanted["movie"], *page])
        if sum(max(CELL, widest(scene, "movie", columns[[place]])) for place in range(len(columns))) <= room:
            break
    return rows, columns


def widest(scene: Scene, axis: Axis, lines: Index) -> int:
    """Estimate the width that some labels need, if they may wrap."""
    words = (word for line in lines.tolist() for word in re.split("[ …]", scene.labels[axis][line]))
    return LETTER * max(map(width, words), default=0) + 6
