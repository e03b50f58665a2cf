"""What a student can be asked to work out, and how each question is put."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skill:
    """The texts may use {user}, {movie}, {line}, {other}, {predictor}, {cells} and {compared} ("movie" or "user")."""

    title: str
    label: str  # names the number in a list of steps
    prompt: str  # asks for it
    hint: str  # for a wrong answer that no mistake explains
    choice: bool = False  # whether the answer is a movie or user, rather than a number
    practiced: bool = True  # False for one that no generated exercise or homework asks for


SKILLS = {
    "mean": Skill(
        "Mean",
        "The mean",
        "What is the mean of the training ratings?",
        "Add up the training ratings, and count them as you go.",
    ),
    "user-bias": Skill(
        "User bias",
        "{user}'s bias",
        "What is {user}'s bias?",
        "Compare the training ratings in {user}'s row with the mean.",
    ),
    "movie-bias": Skill(
        "Movie bias",
        "{movie}'s bias",
        "What is {movie}'s bias?",
        "Compare the training ratings in {movie}'s column with the mean.",
    ),
    "baseline": Skill(
        "Baseline",
        "The baseline for {user}, {movie}",
        "What does the baseline predict for {user}, {movie}?",
        "Start from the mean, and watch the sign of each bias.",
    ),
    "error": Skill(
        "Error",
        "The {predictor}'s error for {user}, {movie}",
        "What is the {predictor}'s error for {user}, {movie}?",
        "An error is the rating minus the prediction.",
    ),
    "similarity": Skill(
        "Similarity",
        "The similarity of {line} and {other}",
        "What is the similarity of {line} and {other}?",
        "Write the two lists side by side, keeping the places where both have a training rating.",
    ),
    "neighbor": Skill(
        "Neighbor",
        "{line}'s nearest neighbor",
        "Which {compared} is {line}'s nearest neighbor?",
        "Compare {line}'s similarities to each of the others.",
        choice=True,
    ),
    "neighborhood": Skill(
        "Neighborhood",
        "The neighborhood's prediction",
        "What does the neighborhood predict for {user}, {movie}?",
        "Find the neighbors first, and see which of them have a training rating to offer.",
    ),
    "rmse": Skill(
        "RMSE",
        "The {predictor}'s {cells} RMSE",
        "What is the {predictor}'s RMSE on the {cells} cells?",
        "Square each {cells} cell's error, take the mean, and then the root.",
    ),
    "square": Skill(
        "Square",
        "The squared error for {user}, {movie}",
        "What is the {predictor}'s squared error for {user}, {movie}?",
        "Take the rating minus the prediction, and multiply it by itself.",
        practiced=False,
    ),
    "mean-square": Skill(
        "Mean square",
        "The mean of the squares",
        "What is the mean of the {predictor}'s squared errors on the {cells} cells?",
        "Add up the squares, and divide by the number of {cells} cells.",
        practiced=False,
    ),
    "factors": Skill(
        "Factors",
        "The factors' prediction",
        "What do the factors predict for {user}, {movie}?",
        "Multiply each taste by the same trait, and watch the sign of each product.",
        practiced=False,
    ),
    "miss": Skill(
        "Miss",
        "The miss",
        "By how much do the factors miss {user}'s rating of {movie}?",
        "The prediction is the baseline plus taste × trait, and the miss is the rating minus that.",
        practiced=False,
    ),
    "taste": Skill(
        "Taste",
        "{user}'s new taste",
        "After one step on {user}, {movie}, what is {user}'s taste?",
        "To the taste, add step × (miss × trait − penalty × taste).",
        practiced=False,
    ),
    "trait": Skill(
        "Trait",
        "{movie}'s new trait",
        "After one step on {user}, {movie}, what is {movie}'s trait?",
        "To the trait, add step × (miss × taste − penalty × trait).",
        practiced=False,
    ),
}
PRACTICED = {name: skill for name, skill in SKILLS.items() if skill.practiced}
