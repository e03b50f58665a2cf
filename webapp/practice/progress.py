"""How a student has done at each skill, and what to practice next."""

from dataclasses import dataclass, field

from webapp.practice.attempt import Attempt
from webapp.practice.topics import TOPICS

RECENT = 5
REMEMBERED = 40


@dataclass
class Progress:
    """Plain values, to be stored as JSON."""

    tries: dict[str, list[bool]] = field(default_factory=dict)  # each skill's last first tries, oldest first
    counted: list[str] = field(default_factory=list)  # the last steps that were counted
    place: dict[str, str] = field(default_factory=dict)  # where to resume

    def count(self, exercise: str, attempt: Attempt, own: bool) -> None:
        """Count each step's first try, if it is one's own. One that follows from an earlier slip costs nothing."""
        for step in attempt.steps:
            name = f"{exercise} {step.name}"
            if step.state not in ("open", "unreadable") and name not in self.counted:
                self.counted = [*self.counted, name][-REMEMBERED:]
                if own:
                    skill = step.question.skill
                    self.tries[skill] = [*self.tries.get(skill, []), step.state in ("right", "follows")][-RECENT:]

    def next_topic(self, current: str) -> str:
        """Return the topic of the skill that went worst lately. With none to mend, go on in the lecture's order."""

        def need(topic: str) -> float:
            lately = (self.tries.get(skill, [])[::-1][:2] for skill in TOPICS[topic].skills)
            return max(sum(0.5**age for age, right in enumerate(tries) if not right) for tries in lately)

        names = [name for name, topic in TOPICS.items() if not topic.later or name == current or need(name)]
        start = names.index(current) + 1
        return max(names[start:] + names[:start], key=need)
