"""People's names, which a page that is handed out should not carry unasked."""

import re
from dataclasses import replace

from webapp.examples import EXAMPLES
from webapp.model.table import Table

# A longer number may well be a student's.
ANONYMOUS = re.compile(r"[A-Z]|(user|student|person|u)?[ _#]?\d{1,4}", re.I)


def personal_names(table: Table) -> list[str]:
    """Return those of the users' names and labels that may be real people's."""
    if any(table.users == example.table().users for example in EXAMPLES.values()) and not table.user_labels:
        return []
    return [name for name in (*table.users, *table.user_labels.values()) if not ANONYMOUS.fullmatch(name)]


def anonymous(table: Table) -> Table:
    return replace(table, users=tuple(f"User {row + 1}" for row in range(len(table.users))), user_labels={})
