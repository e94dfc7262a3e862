"""Skills as `skill://` resources, and through MCP's skills extension."""

import asyncio
import base64
from typing import Any
from urllib.parse import unquote

from mcp import MCPError, types
from mcp.extensions.skills.catalog import SkillCatalog, SkillDefinition
from mcp.extensions.skills.server import Skills
from mcp.extensions.skills.types import (
    GetSkillRequestParams,
    GetSkillResult,
    ListSkillsRequestParams,
    ListSkillsResult,
    Skill,
    is_skill_name,
)

from skillsight.operations import model_listing
from skillsight.operations.session import Session
from skillsight_model.assistant.listing import Entry
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code

_SCHEME = "skill://"
_PAGE_SKILLS = 100
_DESCRIPTION_CHARACTERS = 1024


class SkillResources:
    """Files are read when they are asked for, so no answer is older than the disk."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.extension = Skills(list_skills=self._list_skills, get_skill=self._get_skill)

    async def list_resources(
        self, _: Any, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        """One for each skill. Its other files can be read below the same folder."""
        entries, cursor = await asyncio.to_thread(self._page, params.cursor if params else None)
        resources = [
            types.Resource(
                uri=_uri_of(entry),
                name=entry.name,
                description=entry.description,
                mime_type="text/markdown",
            )
            for entry in entries
        ]
        return types.ListResourcesResult(resources=resources, next_cursor=cursor)

    async def read_resource(
        self, _: Any, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        uri, catalog = params.uri, await asyncio.to_thread(self._catalog_at, params.uri)
        if uri not in catalog.resources:
            raise _unknown(uri)
        content = catalog.files[unquote(uri.removeprefix(_SCHEME))]
        kind = catalog.resources[uri].mime_type
        return types.ReadResourceResult(
            contents=[
                types.TextResourceContents(uri=uri, mime_type=kind, text=content)
                if isinstance(content, str)
                else types.BlobResourceContents(
                    uri=uri, mime_type=kind, blob=base64.b64encode(content).decode()
                )
            ]
        )

    async def _list_skills(self, _: Any, params: ListSkillsRequestParams) -> ListSkillsResult:
        def describe() -> ListSkillsResult:
            entries, cursor = self._page(params.cursor)
            return ListSkillsResult(skills=list(map(self._skill, entries)), next_cursor=cursor)

        return await asyncio.to_thread(describe)

    async def _get_skill(self, _: Any, params: GetSkillRequestParams) -> GetSkillResult:
        catalog = await asyncio.to_thread(self._catalog_at, params.uri)
        if params.uri not in catalog.skills:
            raise _unknown(params.uri)
        return GetSkillResult(skill=catalog.skills[params.uri])

    def _page(self, after: str | None) -> tuple[list[Entry], str | None]:
        """The cursor is the last name, so a change between two pages skips nothing."""
        entries = model_listing.offered(self._session).values()
        rest = [one for one in entries if one.name > (after or "") and is_skill_name(one.name)]
        page = rest[:_PAGE_SKILLS]
        return page, page[-1].name if len(rest) > len(page) else None

    def _skill(self, entry: Entry) -> Skill:
        return self._catalog_of(entry).skills[_uri_of(entry)]

    def _catalog_at(self, uri: str) -> SkillCatalog:
        name = uri.removeprefix(_SCHEME).partition("/")[0]
        if not (is_skill_name(name) and (entry := model_listing.offered(self._session).get(name))):
            raise _unknown(uri)
        return self._catalog_of(entry)

    def _catalog_of(self, entry: Entry) -> SkillCatalog:
        files = model_listing.files_of(self._session, entry.key)
        try:
            return SkillCatalog({f"{entry.name}/{name}": data for name, data in files.items()})
        except ValueError:
            # The extension is stricter than any agent. Such a skill gets plain front matter.
            del files[SKILL_FILE]
            definition = SkillDefinition(
                name=entry.name,
                description=entry.description[:_DESCRIPTION_CHARACTERS],
                instructions=model_listing.body_of(self._session, entry.key),
                files=files,
            )
            return SkillCatalog(definition)


def _uri_of(entry: Entry) -> str:
    return f"{_SCHEME}{entry.name}/{SKILL_FILE}"


def _unknown(uri: str) -> MCPError:
    return MCPError(types.INVALID_PARAMS, f"{code(uri, 400)} is no file of a skill on offer.")
