"""Claude Code does not load a plugin unless it loads all that the plugin depends on."""

from collections.abc import Callable, Iterator

from skillsight_model.hosts.claude_code.plugins.manifest import IN_SKILLS_ROOT, Plugin
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.versions import parse_version, satisfies
from skillsight_model.wording import code


def with_unmet_dependencies(
    plugins: list[Plugin], is_assumed: Callable[[str], bool] = lambda needed: False
) -> list[Plugin]:
    """Each plugin that stops may take others with it. Plugins that need each other are fine.

    `is_assumed` says which ids are taken to be loaded, though they are not among the plugins.
    """
    while True:
        loaded = [plugin for plugin in plugins if not plugin.gate]
        judged = [
            plugin._replace(gate=plugin.gate or _unmet(plugin, loaded, is_assumed))
            for plugin in plugins
        ]
        if sum(not plugin.gate for plugin in judged) == len(loaded):
            return plugins
        plugins = judged


def _unmet(plugin: Plugin, loaded: list[Plugin], is_assumed: Callable[[str], bool]) -> Gate | None:
    for needed, versions in _dependencies(plugin):
        if is_assumed(needed):
            continue
        subject = f"The plugin {code(plugin.id)} is not loaded, as it depends on {code(needed)}"
        providers = (other for other in loaded if needed in (other.id, other.id.rpartition("@")[0]))
        if not (provider := next(providers, None)):
            return Gate(f"{subject}, which is not loaded.", f"Install and enable {code(needed)}.")
        written = provider.fields.get("version", "")
        version = parse_version(written.removeprefix("v"))
        if versions and not (version and satisfies(version, versions)):
            actual = f"has version {code(written)}" if written else "gives no version"
            reason = f"{subject} in version {code(versions)}, and that plugin {actual}."
            return Gate(reason, "Update one of the two.")
    return None


def _dependencies(plugin: Plugin) -> Iterator[tuple[str, str]]:
    """Ids with their ranges of versions. A bare name is sought in the plugin's own marketplace."""
    own = "" if plugin.id.endswith(IN_SKILLS_ROOT) else plugin.id.rpartition("@")[2]
    for dependency in plugin.fields.get("dependencies", ()):
        if isinstance(dependency, str):
            name, marketplace, *_ = *dependency.partition("@^")[0].split("@"), ""
            versions = ""
        else:
            name, marketplace = dependency["name"], dependency.get("marketplace")
            versions = str(dependency.get("version", ""))
        yield f"{name}@{marketplace or own}".removesuffix("@"), versions
