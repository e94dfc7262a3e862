"""How OpenBitFun's switches are written, by its source: lists of `level::slot::folder`."""

from collections.abc import Iterator

from skillsight_model.hosts.bitfun import DEFAULT_PROFILES, slots, switch_lists
from skillsight_model.hosts.levers import (
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    name_list,
)
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    slot_of = {str(path): slot for slot, path in slots(place).items() if "::" in slot}

    def is_absent(product: str) -> bool:
        folders = place.machine.native_config() / product, place.start / f".{product}"
        return not any(map(place.files.exists, folders))

    products = sorted(("openbitfun", "bitfun"), key=is_absent)

    def levers(skill: Switchable) -> Iterator[Lever]:
        slot = slot_of.get(skill.location.root.path, "")
        level, key = slot.partition("::")[0], f"{slot}::{skill.location.folder}"
        for product in products if slot else ():
            note = f"OpenBitFun has it for the profile `{DEFAULT_PROFILES[product]}` only."
            for path, keys in switch_lists(place, product):
                if f"_{level}_" in keys[-1]:
                    lever = name_list(SwitchFile(path, Reach(level)), ".".join(keys), key)
                    yield lever._replace(note=note) if level == "project" else lever

    return levers
