"""How large a table a browser can take. Its Python has no compiler, and fits within each request."""

from webapp.model import limits
from webapp.model.errors import InputError
from webapp.model.table import Table

MAX_RATINGS = 2000
MAX_LINES = 200


def check_packable(table: Table) -> None:
    users, movies = table.ratings.shape
    if len(table.ratings) > MAX_RATINGS or max(users, movies) > MAX_LINES:
        raise InputError(
            f"A take-home page holds up to {MAX_RATINGS:,} ratings, {MAX_LINES} users and {MAX_LINES} movies, since a"
            f" browser computes slowly. This table has {len(table.ratings):,} ratings in {users:,} × {movies:,}."
        )


def lower_the_apps_limits() -> None:
    """Leave a student room to grow a packed table, but not to import one that would freeze the page.

    The page calls this before it imports the app.
    """
    limits.MAX_RATINGS, limits.MAX_USERS, limits.MAX_MOVIES = 2 * MAX_RATINGS, 2 * MAX_LINES, 2 * MAX_LINES
