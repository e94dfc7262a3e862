"""`adapter sync`: the same choice again, and the drift."""

import shutil

from tests.market.sources import Repository, put_git_on_path
from tests.support.adapters import source


def adapter(name, address="https://example.com/a"):
    site, _, command = name.partition("/")
    return source(f"- fetch: {address}").replace("demo", site).replace("rows", command)


def publish(world, *names, **more):
    for name in names:
        world.write(f"~/src/{name}.yaml", adapter(name, **more))


def imported(world):
    found = world.json("adapter", "list")["adapters"]
    return {one["id"]: one for one in found if one["source"] != "builtin"}


def test_the_allow_list_is_synced_after_its_drift_is_shown(world):
    publish(world, "news/top", "news/old", "news/junk", "news/weak", "shop/cart", "shop/pay")
    world.run("import", world.path("~/src"), "--only", "news/*")
    world.run("import", world.path("~/src"), "--only", "shop/cart")
    world.run("adapter", "remove", "news/junk")
    before = imported(world)
    assert "in step  4 adapters" in world.run("adapter", "sync").out

    publish(world, "news/top", "news/new", "shop/more", address="https://other.example/b")
    publish(world, "shop/cart", address="https://example.com/moved")
    world.path("~/src/news/old.yaml").unlink()
    world.write("~/src/news/weak.yaml", adapter("news/weak") + "- click: a\n")
    asked = world.run("adapter", "sync")
    shown = " ".join(asked.out.split())
    assert asked.status == 1 and imported(world) == before
    for drift in ("added news/new", "removed news/old", "kept news/weak", "shop/cart: its script"):
        assert drift in shown
    assert "news/top: now reaches" in shown and "other.example" in shown
    assert any(line[:1] == "+" and "example.com/moved" in line for line in asked.out.splitlines())

    synced = world.json("adapter", "sync", "--yes")
    assert synced["changes"] == {
        "added": ["news/new"],
        "changed": ["news/top", "shop/cart"],
        "removed": ["news/old"],
    }
    assert set(imported(world)) == {"news/new", "news/top", "news/weak", "shop/cart"}
    assert not world.json("adapter", "sync", "--yes")["done"]
    world.run("undo", "--yes")
    assert imported(world) == before


def test_a_source_that_is_gone_costs_only_itself(world):
    publish(world, "news/top", "shop/cart")
    for site in ("news", "shop"):
        world.run("import", world.path(f"~/src/{site}"), "--all", "--yes")
    shutil.rmtree(world.path("~/src/news"))
    publish(world, "shop/pay")
    ran = world.run("adapter", "sync", "--yes")
    assert (ran.status, "does not exist" in " ".join(ran.out.split())) == (1, True)
    assert set(imported(world)) == {"news/top", "shop/cart", "shop/pay"}
    assert world.run("adapter", "sync", "src/shop").status == 0
    assert "The sources are" in world.run("adapter", "sync", "elsewhere").err


def test_a_pinned_source_stays_until_it_is_given_another_ref(world):
    put_git_on_path(world)
    repository = Repository(world.top / "adapters.git")
    first = repository.commit({"news/top.yaml": adapter("news/top")})
    world.run("import", f"{repository.url}#{first}", "--all", "--yes")
    repository.commit({"news/new.yaml": adapter("news/new")})
    assert not world.json("adapter", "sync", "--yes")["done"]
    assert world.json("adapter", "sync", "--ref", "HEAD", "--yes")["changes"]["added"] == [
        "news/new"
    ]
    repository.commit({"news/best.yaml": adapter("news/best")})
    assert world.json("adapter", "sync", "--yes")["changes"]["added"] == ["news/best"]
