"""Ask the archive and the index, as the commands do."""

from contextlib import suppress

from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.history.chunks import unpack
from cockpit.search.engine import Searcher


def ask(workspace, query, **options):
    """The answer, after taking in what changed."""
    catch_up(workspace)
    return Searcher(workspace).search(query, **options)


def ids(answer):
    return [result.session.id for result in answer.results]


def exactly(workspace, query):
    answer = ask(workspace, query)
    return ids(answer) if answer.match == "exact" else []


def everything(workspace):
    """All that is archived, in a form that can be compared."""
    archive = Archive(workspace.paths)
    return {
        (one.agent, one.id, one.subagent): (one.title, one.tally, archive.events(one.transcript))
        for one in archive.select("1")
    }


def files_holding(workspace, text):
    """Our files that hold `text`: as it is, or in any compressed chunk, live or left over."""
    holders = []
    for path in workspace.paths.data.rglob("*"):
        data = path.read_bytes() if path.is_file() else b""
        if text.encode() in data or any(text in chunk for chunk in _chunks_in(data)):
            holders.append(path.name)
    chunks = Archive(workspace.paths).rows("SELECT events FROM chunks")
    return holders + ["a chunk" for (data,) in chunks if text in str(unpack(data))]


def _chunks_in(data):
    magic = b"\x28\xb5\x2f\xfd"
    for rest in data.split(magic)[1:]:
        with suppress(ValueError):
            yield str(unpack(magic + rest))
