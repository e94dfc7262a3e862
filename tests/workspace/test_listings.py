"""The kinds of listing that an agent can describe."""

import pytest

from skillsight_model.hosts.listing import Budget, Draft, Entry, Listing, names_that_fit
from skillsight_model.hosts.usage import Usage
from skillsight_model.workspace.listings import HostListing

ENTRIES = [Entry("a", "x" * 20), Entry("b", "x" * 40), Entry("c", "x" * 4)]


@pytest.mark.parametrize(
    ("listing", "budget", "sees"),
    [
        (Listing(), None, "full full full"),
        (Listing(descriptions=False), None, "name name name"),
        (Listing(entry_characters=20), None, "full cut full"),
        (Listing(most_skills=2), None, "full full nothing"),
        (Listing(), 82, "full full full"),
        (Listing(), 81, "full full name"),
        (Listing(), 50, "full name name"),
        (Listing(share=names_that_fit), 8, "name name nothing"),
        (Listing(share=names_that_fit, most_skills=2), 72, "full full nothing"),
    ],
)
def test_what_is_left(listing, budget, sees):
    whole = HostListing(None, listing, Draft(ENTRIES), budget and Budget(budget), Usage())
    assert [line.sees for line in whole.lines] == sees.split()


@pytest.mark.parametrize(("utf16", "left"), [(False, "😀😀😀"), (True, "😀😀…")])
def test_an_emoji_can_count_as_two(utf16, left):
    listing = Listing(entry_characters=5, ellipsis="…", utf16=utf16)
    assert listing.description_of(Entry("a", "😀😀😀")) == left
