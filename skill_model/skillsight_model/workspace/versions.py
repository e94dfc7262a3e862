"""Telling equal copies of a skill from those that have drifted apart."""

from collections.abc import Callable, Iterable

from skillsight_model.skills.skill import Skill


def versions(
    copies: Iterable[Skill], are_equal: Callable[[Skill, Skill], bool] = Skill.same_folder
) -> list[list[Skill]]:
    """Namesakes, in groups of equal folders. Both keep the order in which the copies came."""
    groups: list[list[Skill]] = []
    for copy in copies:
        if equals := next((group for group in groups if are_equal(copy, group[0])), None):
            equals.append(copy)
        else:
            groups.append([copy])
    return groups
