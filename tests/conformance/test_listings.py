import pytest

from tests.conformance import listings
from tests.conformance.cases import built
from tests.conformance.piles import generated_pile


@pytest.mark.parametrize(
    ("agent", "seed"),
    [(agent, seed) for agent, seeds in listings.RECORDED_SEEDS.items() for seed in seeds],
)
def test_model_sees_agrees_with_the_recorded_listing(agent, seed):
    with built(generated_pile(seed, agent), agent) as scene:
        if agent == "codex" and str(scene.top.parent) != "/tmp":
            pytest.skip("Paths take room in its listing, which was recorded below /tmp.")
        ours = listings.letters(listings.expected(scene, agent))
    assert ours == listings.recorded()[agent][str(seed)]
