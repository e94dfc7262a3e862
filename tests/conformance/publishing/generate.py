"""A publisher's repository from a seed, with the slips that publishers make.

A case has `files` and `symlinks` by their paths from the repository's top, and the `plugins` that
a user would ask for. No two skills have one description, which shows the copy that arrived.
"""

import json
import posixpath
import random

MARKETPLACES = {
    "claude-code": ".claude-plugin/marketplace.json",
    "skills": ".claude-plugin/marketplace.json",
    "codex": ".agents/plugins/marketplace.json",
    "copilot": ".github/plugin/marketplace.json",
}
MANIFESTS = {
    "claude-code": (".claude-plugin/plugin.json",),
    "skills": (".claude-plugin/plugin.json",),
    "codex": (".codex-plugin/plugin.json",) * 3 + (".claude-plugin/plugin.json",),
    "copilot": (".plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json"),
}
INSTALLERS = (*MARKETPLACES, "gemini")
_FRONT_MATTER = (
    "description: {description}",
    "name: {name}",
    "name: {name}\ndescription: {description} Use: when asked",
    "name: {name}\ndescription: {description}\nmetadata:\n  internal: true",
    "name: {name}\ndescription: {description}\nargument-hint: [term]",
    "name: Other {name}\ndescription: {description}",
    "name: tidy\ndescription: {description}",
    "name: 整理{name[0]}\ndescription: {description}",
)


class Repository:
    def __init__(self, seed, installer):
        self.rng, self.installer = random.Random(f"{installer} {seed}"), installer
        self.files, self.symlinks, self.serial = {".gitignore": "ignored*\n"}, {}, 0

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def name(self):
        self.serial += 1
        return self.pick("tidy", "review-pr") if self.chance(0.2) else f"s{self.serial}"

    def is_free(self, path):
        taken = (*self.files, *self.symlinks)
        return not any(f"{other}/".startswith(f"{path}/") for other in taken)

    def write_json(self, path, value):
        text = json.dumps(value, indent=1)
        if self.chance(0.04):
            text = self.pick(text[:-2], f"\ufeff{text}", f"// Ours\n{text}")
        self.files[posixpath.normpath(path)] = text

    def link(self, path, target):
        if self.is_free(path):
            self.symlinks[path] = posixpath.relpath(target, posixpath.dirname(path) or ".")

    def skill(self, parent, name=None):
        name = name or self.name()
        folder, self.serial = posixpath.normpath(f"{parent}/{name}"), self.serial + 1
        if self.is_free(f"{folder}/SKILL.md") and folder not in self.symlinks:
            sound = "name: {name}\ndescription: {description}"
            fields = self.pick(*_FRONT_MATTER) if self.chance(0.2) else sound
            fields = fields.format(name=name.strip(".") or "top", description=f"No. {self.serial}.")
            self.files[f"{folder}/SKILL.md".removeprefix("./")] = f"---\n{fields}\n---\nBody.\n"
        return folder

    def fill(self, root):
        root = posixpath.normpath(root)
        for _ in range(self.rng.randint(1, 3)):
            match self.rng.randrange(16):
                case 0:
                    self.skill(f"{root}/{self.pick('group', 'group/sub', 'a/b/c', '.curated')}")
                case 1:
                    self.skill(f"{self.skill(root)}/parts")
                case 2:
                    target = self.skill("common/library")
                    self.link(f"{root}/{posixpath.basename(target)}", target)
                case 3:
                    target = self.skill("common/library")
                    if self.is_free(folder := f"{root}/{posixpath.basename(target)}"):
                        self.link(f"{folder}/SKILL.md", f"{target}/SKILL.md")
                case 4:
                    self.skill(root, f"ignored{self.serial}")
                case 5 if self.chance(0.3):
                    self.link(f"{self.skill(root, f'l{self.serial}')}/notes.md", "shared/nothing")
                case _:
                    self.skill(root)

    def named_skills(self, folder):
        """Paths for `skills`, most of which lead somewhere."""
        paths = []
        for _ in range(self.rng.randint(1, 3)):
            parent = f"{folder}/{self.pick('skills', 'skills', 'extra')}"
            path = f"./{posixpath.relpath(self.skill(parent), folder)}"
            slips = (path[2:], f"{path}/SKILL.md", "./gone", f"{path}/", "./../common/library")
            slips += (posixpath.dirname(path),) * 3
            paths.append(self.pick(*slips) if self.chance(0.25) else path)
        return paths[0] if self.chance(0.15) else paths

    def plugin(self, name, root):
        """Its files, and its entry."""
        folder = "." if self.chance(0.2) else f"plugins/{name}"
        entry = {"name": name, "source": f"./{folder}".removesuffix(".")}
        if folder != "." and self.chance(0.6 if root else 0.05):
            entry["source"] = name if root else folder
        if self.chance(0.08):
            entry["source"] = self.pick("./gone", f"./plugins/../{folder}", "./ignored", "../out")
        if self.chance(0.85):
            self.fill(f"{folder}/skills")
        elif folder != ".":
            self.skill(posixpath.dirname(folder), name)
        if self.chance(0.2) and self.installer in ("claude-code", "skills"):
            self.serial += 1
            command = posixpath.normpath(
                f"{folder}/commands/{self.pick('', 'git/')}{self.name()}.md"
            )
            self.files[command] = f"---\ndescription: No. {self.serial}.\n---\nGo.\n"
        if self.chance(0.3):
            entry["skills"] = self.named_skills(folder)
        if self.chance(0.2):
            entry["strict"] = self.pick(False, False, True)
        if self.chance(0.3):
            entry |= self.pick(*[{"description": "Ours."}] * 8, {"author": "Me"}, {"version": 1})
        if self.chance(0.7):
            self.manifest(name, folder)
        return entry

    def manifest(self, name, folder):
        manifest = {"name": name, "version": "1.0.0"}
        if self.chance(0.35):
            manifest["skills"] = self.named_skills(folder)
        if self.chance(0.2):
            manifest |= self.pick(
                {"name": "kit"},
                {"name": "Our Kit"},
                {"author": "Me"},
                {"agents": "./agents"},
                {"hooks": "./hooks.json"},
                {"dependencies": [self.pick("p0", "p1", "absent")]},
            )
        self.write_json(f"{folder}/{self.pick(*MANIFESTS[self.installer])}", manifest)

    def marketplace(self):
        root = self.chance(0.15)
        entries = [self.plugin(f"p{number}", root) for number in range(self.rng.randint(1, 4))]
        if self.chance(0.05):
            entries.append(self.plugin("late", root) | {"name": "p0"})
        if self.chance(0.3):
            self.plugin("unlisted", root)
        catalog = {"name": "shop", "owner": {"name": "Someone"}, "plugins": entries}
        if root:
            catalog["metadata"] = {"pluginRoot": "./plugins"}
        if self.chance(0.03):
            del catalog["owner"]
        self.write_json(MARKETPLACES[self.installer], catalog)
        return sorted({f"{entry['name']}@shop" for entry in entries})

    def loose_skills(self):
        self.files["README.md"] = "Run `npx skills add acme/shop`."
        for parent in ("skills", ".", "catalog/tools", ".claude/skills", ".agents/skills", "dist"):
            if self.chance(0.3):
                self.fill(parent)
        if self.chance(0.08):
            self.skill(".", ".")
        if self.chance(0.2):
            entry = {"source": "acme/x", "sourceType": "github", "computedHash": "0"}
            self.write_json("skills-lock.json", {"version": 1, "skills": {"tidy": entry}})


def generated_repository(seed, installer):
    repository, plugins = Repository(seed, installer), None
    if installer == "gemini":
        repository.fill("skills")
        slips = ({"name": "our_kit"}, {"version": ""}, {}, {}, {}, {}, {})
        manifest = {"name": "kit", "version": "1"} | repository.pick(*slips)
        repository.write_json("gemini-extension.json", manifest)
    elif installer != "skills" or repository.chance(0.6):
        plugins = repository.marketplace()
    else:
        repository.fill(repository.pick("skills", "catalog/more"))
    if installer == "skills":
        repository.loose_skills()
    return {"files": repository.files, "symlinks": repository.symlinks, "plugins": plugins}
