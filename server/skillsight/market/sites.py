"""Skills from a site with a `.well-known` index."""

from functools import partial
from urllib.parse import quote, urljoin

from skillsight import progress
from skillsight.market.archives import ARCHIVE_BYTES, TOO_LARGE, unpack
from skillsight.market.download import download, first_answer
from skillsight.market.offers import Offer, Shelf
from skillsight_model.market.files import MOST_BYTES, Allowance, File, Files, installable, safe_path
from skillsight_model.market.hashes import digest, listed_digest
from skillsight_model.market.index import Listed, index_urls, read_index
from skillsight_model.market.package import Package
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.skills.roots import SKILL_FILE


def site_shelf(source: Source) -> Shelf:
    progress.step(f"Reading the index of {source.address}")
    index = first_answer(index_urls(source.url), read_index)
    offers = [
        Offer(listed.name, listed.description, partial(_package, source, listed))
        for listed in index.skills
    ]
    return Shelf(offers, [], index.refused)


def _package(source: Source, listed: Listed) -> Package:
    progress.step(f"Downloading {listed.name}")
    files = _listed_files(listed) if listed.files else _artifact(listed)
    kept = installable(files)
    checksum = listed.digest or listed_digest(files)
    return Package(listed.name, source, kept, kept, digest=checksum, artifact=listed.url)


def _artifact(listed: Listed) -> Files:
    limit = ARCHIVE_BYTES if listed.is_archive else MOST_BYTES
    if len(data := download(listed.url, limit)) > limit:
        raise RefusedError(TOO_LARGE)
    if (checksum := digest(data)) != listed.digest:
        raise RefusedError(f"Its digest is `{checksum}`, but the index says `{listed.digest}`.")
    return unpack(data) if listed.is_archive else {SKILL_FILE: File(data)}


def _listed_files(listed: Listed) -> Files:
    names, allowance = sorted(set(map(safe_path, listed.files))), Allowance()
    allowance.spend(0, len(names))
    files = {}
    for name in names:
        data = download(urljoin(listed.url, quote(name, errors="replace")), allowance.bytes_left)
        allowance.spend(len(data), 0)
        files[name] = File(data)
    return files
