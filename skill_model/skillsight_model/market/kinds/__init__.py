"""The kinds of market. A new one is a module here, and a line in this table."""

from skillsight_model.market.kinds import skills_sh, well_known
from skillsight_model.market.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    "skills.sh": skills_sh.KIND,
    "well-known": well_known.KIND,
}
