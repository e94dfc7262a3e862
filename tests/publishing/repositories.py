"""Writing a publisher's files."""

import json

SHOP = '"name": "shop", "owner": {"name": "Someone"}'
MARKETPLACE = ".claude-plugin/marketplace.json"


def market(world, *plugins, file=MARKETPLACE, **more):
    world.write(file, json.dumps(json.loads(f"{{{SHOP}}}") | {"plugins": plugins} | more, indent=1))


def plugin(world, folder, *skills, agent="claude", **fields):
    fields = {"name": folder.rpartition("/")[2].strip(".") or "kit"} | fields
    world.write(f"{folder}/.{agent}-plugin/plugin.json", json.dumps(fields))
    for name in skills:
        world.skill(f"{folder}/skills/{name}")
