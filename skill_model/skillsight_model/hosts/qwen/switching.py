"""How Qwen Code's switch is written."""

from collections.abc import Iterator

from skillsight_model.hosts.levers import (
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    discard,
    in_turn,
    is_one_of,
    name_list,
)
from skillsight_model.machine import Place
from skillsight_model.skills.skill import stem


def switchboard(place: Place) -> Switchboard:
    own = place.machine.variable_path("QWEN_HOME") or place.machine.home / ".qwen"
    files = [
        SwitchFile(folder / "settings.json", reach, "JSON with comments")
        for folder, reach in {place.start / ".qwen": Reach.PROJECT, own: Reach.USER}.items()
    ]

    def levers(skill: Switchable) -> Iterator[Lever]:
        is_meant = is_one_of(skill.name, stem(skill.name), fold=str.lower)
        cleared = in_turn(
            *(discard(("skills", key), is_meant) for key in ("disabled", "defaultDisabled"))
        )
        for file in files:
            yield name_list(file, "skills.disabled", skill.name)._replace(clear=cleared)

    return levers
