"""Cases from a folder of published skills, such as a clone. Only the SKILL.md files are taken."""

from collections import Counter, defaultdict

from tests.conformance.cases import batch
from tests.conformance.oracle import DRIVERS


def published_cases(folder, agent):
    """Every skill under its folder's name. Folders of one name go to different workspaces."""
    rounds, seen = defaultdict(list), Counter()
    for path in sorted(folder.rglob("SKILL.md")):
        name = path.parent.name
        rounds[seen[name]].append((f"{{root}}/{name}/SKILL.md", path.read_bytes().decode()))
        seen[name] += 1
    size = DRIVERS[agent].batch
    for number, files in rounds.items():
        for first in range(0, len(files), size):
            name = f"{folder.name}-{number}-{first}"
            yield batch(name, dict(files[first : first + size]), agent)
