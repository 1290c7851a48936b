"""The private git directory in which a project's snapshots are kept."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path

lazy from gitdb import IStream, LooseObjectDB  # type: ignore[import-untyped]

from teammode.core.refusal import Code, Refusal
from teammode.workspace.files import replace_file
from teammode.workspace.git import places, records, run_git

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
LINK = "120000"
EXECUTABLE = "100755"

# Stands in for a file that is too large to copy or cannot be read. It is kept as a link, so git tells it from the
# file by type alone and never reads the file to compare them.
STAND_IN = b"Team Mode kept no copy: "

_SETTINGS = (
    *("core.symlinks=true", "core.protectNTFS=false", "core.protectHFS=false", "core.longpaths=true"),
    *("core.compression=1", "index.version=4", "index.skipHash=true", "gc.auto=0", "status.showStash=false"),
    *("fastimport.unpackLimit=0", "repack.writeBitmaps=false"),
)
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
# Without it, glibc gives zlib's buffer back to the system after each object, and that is most of git's time.
_ROOMY_HEAP = {"MALLOC_TOP_PAD_": str(2**20)}
_PACK_BYTES = 16 * 2**20
_EXACT_BYTES = "* -text -eol -crlf -ident -filter -working-tree-encoding !diff\n"


class Objects:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def prepare(self) -> None:
        attributes = self.folder / "info" / "attributes"
        if attributes.exists() and attributes.stat().st_size:  # Written last, so a killed set-up is done again.
            return
        attributes.parent.mkdir(parents=True, exist_ok=True)
        for stale in self.folder.glob("*.lock"):
            stale.unlink()
        self.git("init", "--quiet", "--template=", "--object-format=sha1")
        attributes.write_text(_EXACT_BYTES)

    def git(
        self,
        *arguments: str,
        top: Path | None = None,
        feed: bytes = b"",
        fine: Sequence[int] = (0,),
        write_index: bool = True,
    ) -> bytes:
        """`top` is the work tree, for a command that needs one."""
        env = {**places(self.folder, self.folder, top or self.folder), **_ISOLATED, **_ROOMY_HEAP}
        settings = (*_SETTINGS, f"core.excludesFile={os.devnull}")
        return run_git(arguments, {**env, "GIT_OPTIONAL_LOCKS": str(int(write_index))}, feed, settings, fine)

    def write(self, kind: str, content: bytes) -> str:
        """Store an object, with no process."""
        stream = IStream(kind.encode(), len(content), BytesIO(content))
        return bytes(LooseObjectDB(str(self.folder / "objects")).store(stream).binsha).hex()

    def write_list(self, blobs: Sequence[str]) -> str:
        """A tree whose entries are named by their position in `blobs`, so that git can take any blobs as one."""
        entries = (
            f"{blob[:-41]} {position:09}\0".encode() + bytes.fromhex(blob[-40:])
            for position, blob in enumerate(blobs)
            if blob
        )
        return self.write("tree", b"".join(entries))

    def hold(self, name: str, tree: str) -> None:
        """Keep a tree from being pruned, in place of the last one held under this name."""
        replace_file(self.folder / "refs" / "tags" / name, f"{tree}\n".encode())

    def existing(self, names: Iterable[str]) -> set[str]:
        asked = "".join(f"{name}\n" for name in names if name).encode()
        answers = self.git("cat-file", "--batch-check=%(objectname)", "--buffer", feed=asked) if asked else b""
        return {answer for answer in answers.decode().splitlines() if not answer.endswith(" missing")}

    def pack(self, contents: Iterable[bytes]) -> None:
        """Store many blobs in few files."""
        remaining = iter(contents)
        while script := _import_script(remaining):
            self.git("fast-import", "--quiet", "--depth=0", feed=script)

    def keep_packs(self) -> None:
        """The first snapshot is most of the store and is never pruned, so its packs need never be written again."""
        for pack in self._open_packs():
            pack.with_suffix(".keep").touch()

    def prune(self) -> None:
        """Delete what no tag and no index entry leads to. What is in a pack goes once there is a second pack."""
        if len(self._open_packs()) > 1:
            self.git("repack", "-adqn", "--window=0")
        self.git("prune", "--expire=now")

    def _open_packs(self) -> list[Path]:
        return [pack for pack in self.folder.glob("objects/pack/*.pack") if not pack.with_suffix(".keep").exists()]

    def drop_unwritten(self) -> None:
        """A power cut can leave an object's file empty, and git would never write that object again."""
        for file in self.folder.glob("objects/??/*"):
            if not file.stat().st_size:
                file.chmod(0o600)  # Windows deletes no read-only file.
                file.unlink()

    def stand_ins(self, blobs: Iterable[str]) -> dict[str, str]:
        """Those of these blobs that only stand in for a file, each with what it says of that file."""
        links = self.read([blob for blob in blobs if blob.startswith(LINK)])
        return {blob: content.decode() for blob, content in links.items() if content.startswith(STAND_IN)}

    def read(self, blobs: Collection[str]) -> dict[str, bytes]:
        """The content of each blob, through one process."""
        present = [blob for blob in set(blobs) if blob]
        asked = "".join(f"{blob[7:]}\n" for blob in present).encode()
        output = BytesIO(self.git("cat-file", "--batch", feed=asked) if present else b"")
        contents = {"": b""}
        for blob in present:
            size = output.readline().split()[-1]
            if not size.isdigit():
                raise Refusal(Code.UNAVAILABLE, "That version of the file is no longer kept.", "Use a later one.")
            contents[blob] = output.read(int(size) + 1)[:-1]
        return contents

    def changes(self, old: str, new: str) -> dict[str, tuple[str, str]]:
        if old == new:
            return {}
        found = records(self.git("diff-tree", "-r", "-z", "--no-renames", old, new))
        changes = {}
        for summary, path in zip(found[::2], found[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, _ = summary[1:].split()
            changes[path] = (_blob(old_mode, old_id), _blob(new_mode, new_id))
        return changes


def _import_script(contents: Iterator[bytes]) -> bytes:
    """For as many of them as may be held in memory at once."""
    script = BytesIO()
    for content in contents:
        script.write(b"blob\ndata %d\n%s\n" % (len(content), content))
        if script.tell() > _PACK_BYTES:
            break
    return script.getvalue()


def _blob(mode: str, name: str) -> str:
    return f"{mode} {name}" if int(mode) else ""
