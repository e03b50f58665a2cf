"""A result as plain text, as the command prints it."""

from typing import Any

from webapp.model.method import OPTIONS, PRESETS, Method
from webapp.model.table import Table


def report(table: Table, summary: dict[str, Any]) -> str:
    train, test = summary["ratings"].values()
    lines = [
        f"Table    {table.name}",
        f"Users    {summary['users']:,}",
        f"Movies   {summary['movies']:,}",
        f"Ratings  {train:,} training and {test:,} test, on a scale of {table.scale}",
        f"Method   {named(table.method)}",
    ]
    if not train:
        return "\n".join([*lines, "", "There is no training rating, so there are no predictions."])
    lines.append(f"Mean     {summary['mean']:.4f}")
    for score in filter(summary.__contains__, ("rmse", "mae")):
        lines += ["", *_scores({"train": f"Training {score.upper()}", "test": f"Test {score.upper()}"}, summary[score])]
    if "liked" in summary:
        lines += ["", f"A test cell is liked, or recommended, from {summary['liked']:g}."]
        lines += _scores({"precision": "Precision", "recall": "Recall", "f1": "F1"}, summary["hits"])
    for problem in summary.get("problems", ()):
        lines += ["", problem]
    if not test:
        lines += ["", "There are no test ratings. Star some (4*), or use --holdout 20 or --test FILE."]
    return "\n".join(lines)


def _scores(headings: dict[str, str], scores: dict[str, dict[str, float | None]]) -> list[str]:
    rows = [["Predictor", *headings.values()]]
    for predictor, each in scores.items():
        rows.append(
            [predictor.capitalize(), *("none" if each[key] is None else f"{each[key]:.4f}" for key in headings)]
        )
    return [f"{name:<14}{cells[0]:>13}" + "".join(f"{cell:>12}" for cell in cells[1:]) for name, *cells in rows]


def named(method: Method) -> str:
    """Return a method's preset, or the nearest preset and what differs from it."""

    def changes(name: str) -> list[str]:
        values = {option: getattr(method, option) for option in OPTIONS if method.applies(option)}
        return [
            f"{option}={value}".removesuffix(".0")
            for option, value in values.items()
            if value != getattr(PRESETS[name], option)
        ]

    nearest = min(PRESETS, key=lambda name: len(changes(name)))
    return " with ".join(filter(None, [nearest, " ".join(changes(nearest))]))
