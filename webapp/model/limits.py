"""How large a table may be."""

from webapp.model.errors import InputError

MAX_USERS = 10_000
MAX_MOVIES = 10_000
MAX_RATINGS = 1_100_000
MAX_CELLS = 25_000_000  # only for what holds every cell, blank or not, such as a grid in a file
MAX_BYTES = 64 * 2**20  # of a file
MAX_NAME = 200
MAX_LABEL = 16  # what stands for a name on a screen
# Past this many ratings a fit is too slow to repeat dozens of times for one plot.
MAX_REFIT_RATINGS = 10_000


def check_size(users: int, movies: int, ratings: int) -> None:
    """Refuse a table that is past a limit, naming the limit."""
    for what, count, limit in (
        ("users", users, MAX_USERS),
        ("movies", movies, MAX_MOVIES),
        ("ratings", ratings, MAX_RATINGS),
    ):
        if count > limit:
            raise InputError(f"That makes {count:,} {what}, and the limit is {limit:,}.")


def check_cells(users: int, movies: int, instead: str) -> None:
    """Refuse to lay out every cell of a table that has too many, and say what to do instead."""
    if users * movies > MAX_CELLS:
        raise InputError(f"That needs all {users * movies:,} cells, and the limit is {MAX_CELLS:,}. {instead}")


def check_name(name: str) -> None:
    """Refuse a name that is past the limit."""
    if len(name) > MAX_NAME:
        raise InputError(f"The name “{name[:30]}…” has {len(name):,} characters, and the limit is {MAX_NAME}.")
