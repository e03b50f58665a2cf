"""The class. The app runs without it, and `opening.open_classroom` adds it."""
