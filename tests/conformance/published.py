"""Cases from a folder of published skills, such as a clone. Only the SKILL.md files are taken."""

from collections import Counter, defaultdict

from tests.conformance.cases import batches


def published_cases(folder, agent):
    """Every skill under its folder's name. Folders of one name go to different workspaces."""
    rounds, seen = defaultdict(list), Counter()
    for path in sorted(folder.rglob("SKILL.md")):
        name = path.parent.name
        rounds[seen[name]].append((f"{{root}}/{name}/SKILL.md", path.read_bytes().decode()))
        seen[name] += 1
    for number, files in rounds.items():
        yield from batches(f"{folder.name}-{number}", files, agent)
