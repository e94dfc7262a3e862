"""The front-matter keys that some agent or the specification knows."""

from typing import NamedTuple

from skillsight_model.yaml_tree import Node, scalar_text

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Key(NamedTuple):
    meaning: str
    values: tuple[str, ...] = ()
    """All that it may be set to, if that is a closed set."""
    is_map: bool = False
    steers: bool = False
    """Whether it is one agent's own, and a skill behaves otherwise where it is ignored."""
    grants: bool = False
    """Whether it lets a skill do something without asking."""

    @property
    def is_boolean(self) -> bool:
        return self.values == _BOOLEAN


_BOOLEAN = ("true", "false")

SPECIFIED = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
KEYS = {
    "name": Key("What the skill is called. It should equal the folder's name."),
    "description": Key("What the skill does and when to use it. The model picks skills by this."),
    "license": Key("The licence's name, or the bundled file that holds it."),
    "compatibility": Key("What the skill needs of its surroundings, in up to 500 characters."),
    "metadata": Key("Any further keys and values.", is_map=True),
    "allowed-tools": Key("Tools that the skill may use without asking.", grants=True),
    "disallowed-tools": Key("Tools that are taken away while the skill is active.", steers=True),
    "when_to_use": Key("More on when to use the skill. It is added to the description."),
    "argument-hint": Key("The arguments, as shown to the user while typing the command."),
    "arguments": Key(
        "Names for the arguments, in order. The body uses them as `$name`.", steers=True
    ),
    "disable-model-invocation": Key(
        "If true, only the user can call the skill.", _BOOLEAN, steers=True
    ),
    "user-invocable": Key("If false, only the model can call the skill.", _BOOLEAN, steers=True),
    "model": Key("The model to use while the skill is active, or `inherit`.", steers=True),
    "effort": Key(
        "How hard the model thinks.", ("low", "medium", "high", "xhigh", "max"), steers=True
    ),
    "context": Key("With `fork`, the skill runs in a subagent.", ("fork", "inline"), steers=True),
    "agent": Key("The type of subagent for `context: fork`.", steers=True),
    "background": Key("Whether a forked skill runs in the background.", _BOOLEAN, steers=True),
    "hooks": Key("Hooks that are active together with the skill.", is_map=True, steers=True),
    "paths": Key("Globs. The skill appears only once a matching file is in play.", steers=True),
    "globs": Key("The older name of `paths`.", steers=True),
    "shell": Key("The shell for inline commands.", ("bash", "powershell"), steers=True),
    "icon": Key("The icon shown beside the skill."),
    "color": Key("The colour shown with the skill."),
}


def boolean(node: Node | None) -> bool | None:
    """A flag in any of the spellings that agents take. None if it is absent or none of them."""
    return boolean_word(scalar_text(node) or "")


def boolean_word(text: str) -> bool | None:
    word = text.strip().lower()
    return True if word in _TRUE else False if word in _FALSE else None
