"""Descriptions that give a model nothing to choose by."""

import pytest

REVIEW = "Reviews a pull request for bugs and style problems. Use when asked to review a PR."


def overlaps(world, descriptions):
    for name, description in descriptions.items():
        world.skill(f".claude/skills/{name}", description)
    return [tuple(overlap["names"]) for overlap in world.json("status")["overlaps"]]


@pytest.mark.parametrize(
    "pair",
    [
        {"a": REVIEW, "b": REVIEW},
        {"a": "Rédige un résumé.", "b": "Re\u0301dige un re\u0301sume\u0301."},
        {"pr-check": "Check pull requests for style issues and bugs.", "review-pr": REVIEW},
        {"code-review": f"{REVIEW} Covers the code only.", "pr-review": REVIEW},
        {
            "commit": "Writes a commit message from the staged changes.",
            "git-helper": "Generate commit messages for staged git changes.",
        },
        {
            "pdf-extract": "Extract text and tables from PDF files.",
            "pdf-reader": "Read tables and text from a PDF file. Use when the user has a PDF.",
        },
        {"a": "整理每周的销售报告。", "b": "整理每周的销售报告并发送。"},
    ],
)
def test_two_ways_to_say_one_thing_overlap(world, pair):
    others = {"tea": "Brews tea for guests.", "mail": "Sorts the mail of a team."}
    assert overlaps(world, pair | others) == [tuple(pair)]


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("{}-automation", "Automate {} tasks through the gateway. Search for its tools first."),
        ("{}", "{} accounts are kept in step with the ledger, and checked each night."),
        ("sync-{1}", "Keeps the ledger in step with {0}, and checks it each night."),
    ],
)
def test_skills_from_one_template_do_not(world, name, description, count):
    vendors = ["Quillo", "Marnex", "DigiHarbor", "Oxa", "Tervo", "Belune"][:count]
    family = {
        name.format(vendor.lower(), number): description.format(vendor)
        for number, vendor in enumerate(vendors)
    }
    assert overlaps(world, family) == []


@pytest.mark.parametrize(
    "skills",
    [
        {f"job-{n}": f"Runs the nightly export of service {n}." for n in range(4)},
        {
            f"s{n}": f"Waters the {plant} on the roof each day."
            for n, plant in enumerate(["fern", "ivy", "moss"])
        },
        {
            "c": "Formats C sources by the house style.",
            "cpp": "Formats C++ sources by the house style.",
        },
        {
            "desk": "Automate Quillo tasks with its gateway.",
            "desk-billing": "Automate Quillo Billing tasks with its gateway.",
        },
        {
            "pdf-to-md": "Converts a PDF to Markdown. For PDF only; a Word file has its own.",
            "word-to-md": "Converts a Word file to Markdown. For Word only; a PDF has its own.",
        },
        {"a": "分析每周的睡眠数据，并给出建议。", "b": "分析每周的营养数据，并给出建议。"},  # noqa: RUF001
    ],
)
def test_one_telling_word_sets_them_apart(world, skills):
    assert overlaps(world, skills) == []


def test_only_what_one_model_is_offered_together_can_overlap(world):
    world.skill(".codex/skills/elsewhere", REVIEW)
    world.skill(".claude/skills/hidden", REVIEW, "disable-model-invocation: true\n")
    assert overlaps(world, {"review": REVIEW}) == []
    assert overlaps(world, {"second": REVIEW}) == [("review", "second")]


def test_many_equal_descriptions_give_one_overlap_each(world):
    assert len(overlaps(world, {f"s{number}": REVIEW for number in range(30)})) == 29
