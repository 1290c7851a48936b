"""The file that an agent's finding is about, from the way in which agents cite one."""

import re

_PLACE = re.compile(r"(?::\d+(?:[-:,]\d+)*|#L\d+(?:-L?\d+)?|::.*|,? \(?lines? \d[\d ,-]*\)?)$")


def file_of(cited: str, folder: str) -> str:
    """Without a line number or a test's name, and without `folder`, the copy of the project that the agent was in."""
    path = _PLACE.sub("", cited.strip("` ")).replace("\\", "/")
    return path.removeprefix(folder.replace("\\", "/") + "/") if folder else path
