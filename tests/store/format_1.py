"""Where to find what version 1.0.0 stored, and the cookie of a student in it."""

from pathlib import Path

RELEASED = Path(__file__).parent / "released"
OTTER = "ratings-lab-student-f12638aa9b=AnB9B5F92U_uNSmLXH6MUA.QiAdgdZ36mCZN12rS4hef6mNDeQ"
