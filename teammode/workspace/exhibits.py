"""Files offered as evidence are copied, so that what the teammate confirmed cannot change afterwards."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from teammode import locations
from teammode.core import limits, paths, words
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.workspace.files import disk_refusals

# A screenshot saved inside the project would be a stray, so pictures may come from anywhere.
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


def keep(project: Project, given: Sequence[str], folder: Path) -> tuple[str, ...]:
    limits.at_most(len(given), limits.EVIDENCE_FILES, "files as evidence")
    copies = []
    with disk_refusals():
        for source in [_source(project, text) for text in given]:
            content = source.read_bytes()
            copy = folder / hashlib.sha256(content).hexdigest()[:16] / source.name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copies.append(str(copy))
    return tuple(copies)


def _source(project: Project, given: str) -> Path:
    limits.at_most(len(given), limits.PATH_CHARACTERS, "characters in a path")
    real = os.path.realpath(os.path.join(project.root, words.printable(given).strip().replace("\\", "/")))
    inside = locations.inside(project.root, real)
    if inside is None and not real.lower().endswith(_PICTURES):
        why = "is outside the project, and not a picture"
    elif inside and paths.is_protected(inside, project.settings.protected):
        why = "is protected"
    elif not os.path.isfile(real):
        why = "is not a file"
    else:
        limits.at_most(os.path.getsize(real), limits.EVIDENCE_FILE_BYTES, "bytes in a file given as evidence")
        return Path(real)
    raise Refusal(Code.BAD_PATH, f"{words.brief(given)!r} {why}.", "Give another file, or say what you saw in `note`.")
