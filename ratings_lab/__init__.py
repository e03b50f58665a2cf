"""Ratings Lab from Python: make a table, evaluate it, and ask why.

>>> result = example("lecture").evaluate()
>>> round(result.rmse["neighborhood"]["test"], 4)
0.6839

Bad input raises a ValueError with the message that the page would show.
"""

from ratings_lab.results import Explanation, Result
from ratings_lab.sources import example, read, table
from ratings_lab.tables import Table

__all__ = ["Explanation", "Result", "Table", "example", "read", "table"]
