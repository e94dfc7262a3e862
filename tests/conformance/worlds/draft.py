"""A case in the making, with the parts that all agents have in common."""

import json
import posixpath
import random

COMMON_NAMES = ("review-pr", "tidy", "deploy", "pdf")
"""Drawn again and again, so that skills clash."""
PURPOSES = ("Sorts the rows of a report.", "整理报告中的数据。", "Prüft die Einträge 😀.")


class Draft:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.files, self.symlinks, self.env = {}, {}, {}
        self.repositories = []
        self.trusted = True
        self.skill_folders = []
        self._serial = 0
        self.main_checkout = None
        self.top = self._lay_ground()
        """The top of the repository or worktree that the agent starts in, if there is one."""
        self.start = posixpath.join(self.top, *self.pick((), (), ("app",), ("app", "模块")))
        self.folders = self._folders()
        """Where a user may have put a project's files, whether or not an agent looks there."""

    def case(self, name):
        return {
            "case": name,
            "files": self.files,
            "symlinks": self.symlinks,
            "git": self.repositories,
            "cwd": posixpath.relpath(self.start, "project"),
            "env": self.env,
        } | ({} if self.trusted else {"trusted": False})

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def some(self, choices, probability=0.5):
        return [choice for choice in choices if self.chance(probability)]

    def fresh_name(self, stem="s"):
        self._serial += 1
        return f"{stem}{self._serial}"

    def name(self):
        return self.pick(*COMMON_NAMES) if self.chance(0.3) else self.fresh_name()

    def description(self):
        """No two are equal, which shows the copy that an agent took."""
        return f"{self.pick(*PURPOSES)} {self.fresh_name('No. ')}"

    def write_json(self, path, value):
        self.files[path] = json.dumps(value, ensure_ascii=False, indent=1)

    def link(self, path, target):
        self.symlinks[path] = posixpath.relpath(target, posixpath.dirname(path))

    def is_taken(self, path):
        paths = (*self.files, *self.symlinks)
        return any(f"{taken}/".startswith(f"{path}/") for taken in paths)

    def skill(self, folder, name=None, fields="", file_name="SKILL.md"):
        name = name or posixpath.basename(folder)
        self.files[f"{folder}/{file_name}"] = (
            f"---\nname: {name}\ndescription: {self.description()}\n{fields}---\nBody.\n"
        )
        return folder

    def fill_root(self, root, fields=()):
        """A few skills in a root, or behind a link in its place. `fields` are ones they may set."""
        if self.is_taken(root):
            return
        if self.chance(0.1):
            target = f"home/dotfiles/{self.fresh_name('root')}"
            self.link(root, target)
            root = target
        for _ in range(self.rng.randint(1, 4)):
            folder = f"{root}/{self.name()}"
            if self.is_taken(folder):
                continue
            if self.chance(0.55):
                extra = self.pick(*fields) if fields and self.chance(0.25) else ""
                self.skill_folders.append(self.skill(folder, fields=extra))
            else:
                self._odd_skill(root, folder)

    def pile(self, root):
        """So many skills that a listing's budget comes into play."""
        if root not in self.symlinks:
            for _ in range(self.rng.randint(30, 130)):
                purpose = " ".join(self.rng.choices(PURPOSES, k=self.rng.randint(2, 20)))
                name = self.fresh_name("pile")
                text = f"---\nname: {name}\ndescription: {purpose}\n---\nBody.\n"
                self.files[f"{root}/{name}/SKILL.md"] = text

    def _odd_skill(self, root, folder):
        name = posixpath.basename(folder)
        outside = f"home/library/{self.fresh_name('shelf')}/{name}"
        match self.rng.randrange(10):
            case 0:
                self.skill(f"{root}/{self.fresh_name('group')}/{name}")
            case 1:
                self.skill(f"{root}/.{name}", name)
            case 2:
                self.skill(f"{self.skill(folder)}/examples/{self.name()}")
            case 3:
                self.link(folder, self.skill(outside))
            case 4:
                self.link(f"{folder}/SKILL.md", f"{self.skill(outside)}/SKILL.md")
            case 5 if self.skill_folders:
                target = self.pick(*self.skill_folders)
                if not self.is_taken(link := f"{root}/{posixpath.basename(target)}"):
                    self.link(link, target)
            case 6:
                self.skill(folder, file_name="skill.md")
            case 7:
                self.skill(f"{root}/{self.fresh_name('技能')}")
            case 8:
                self.link(folder, outside)
            case _:
                self.skill(folder, self.fresh_name("other"))

    def _lay_ground(self):
        match self.pick("repository", "repository", "nested", "worktree", "worktree", "bare"):
            case "repository":
                top = self.pick("project", "home/work")
                self.repositories.append(top)
            case "nested":
                top = "project/vendor/inner"
                self.repositories += ["project", top]
            case "worktree":
                top = self.pick("project/feature", "project/main/.claude/worktrees/feature")
                self._add_worktree("project/main", top)
            case _:
                top = self.pick("project/notes", "home/notes")
        return top

    def _add_worktree(self, main, worktree):
        """The files that `git worktree add` writes."""
        self.main_checkout = main
        self.repositories.append(main)
        record = f"{main}/.git/worktrees/feature"
        self.files |= {
            f"{worktree}/.git": f"gitdir: {{top}}/{record}\n",
            f"{record}/HEAD": "ref: refs/heads/feature\n",
            f"{record}/commondir": "../..\n",
            f"{record}/gitdir": f"{{top}}/{worktree}/.git\n",
        }

    def _folders(self):
        between = posixpath.dirname(self.start) if self.start != self.top else self.top
        above = ["project"] if self.top.startswith("project") else []
        main = [self.main_checkout] if self.main_checkout else []
        below = f"{self.start}/below"
        return list(dict.fromkeys([*above, *main, self.top, between, self.start, below]))
