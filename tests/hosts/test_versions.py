from itertools import pairwise

import pytest

from skillsight_model.hosts.parsers.versions import parse_version, satisfies


def test_versions_sort_by_precedence():
    ordered = ["1.0.0-2", "1.0.0-10", "1.0.0-rc", "1.0.0-rc.1", "1.0.0", "1.9.0", "1.10.0+build"]
    assert all(parse_version(low) < parse_version(high) for low, high in pairwise(ordered))


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        ("^1.2.3", "1.9.0", "2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("~1.2", "1.2.9", "1.3.0"),
        ("1.x", "1.4.0", "0.9.0"),
        (">=1.2 <2", "1.2.0", "2.0.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("1.0.0 - 1.2", "1.2.9", "1.3.0"),
        ("1.0.0 || ^3", "3.1.0", "1.0.1"),
        ("*", "0.0.1", "1.0.0-rc.1"),
    ],
)
def test_a_range_is_read_as_npm_reads_it(written, inside, outside):
    assert satisfies(parse_version(inside), written)
    assert not satisfies(parse_version(outside), written)
