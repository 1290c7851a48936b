"""Records by id, remembering what changed so that an action is saved whole or undone whole."""

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Protocol

from teammode.core import paths
from teammode.core.records import Claim


class Record(Protocol):
    @property
    def id(self) -> str: ...


class Table[R: Record]:
    def __init__(self, kind: type[R], group: Callable[[R], Hashable] | None = None) -> None:
        self.kind = kind
        self.replaced: dict[str, R | None] = {}  # For each id changed since the last save, what it held before.
        self._records: dict[str, R] = {}
        self._group = group
        self._groups: dict[Hashable, dict[str, R]] = {}

    def __iter__(self) -> Iterator[R]:
        return iter(self._records.values())

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, id: str) -> bool:
        return id in self._records

    def __getitem__(self, id: str) -> R:
        return self._records[id]

    def get(self, id: str) -> R | None:
        return self._records.get(id)

    def ids(self) -> Collection[str]:
        return self._records.keys()

    def having(self, group: Hashable) -> Collection[R]:
        return self._groups.get(group, {}).values()

    def put(self, record: R) -> R:
        self._change(record.id, record)
        return record

    def remove(self, id: str) -> None:
        self._change(id, None)

    def undo(self) -> None:
        while self.replaced:
            self.load(*self.replaced.popitem())

    def load(self, id: str, record: R | None) -> None:
        """Take in what is already stored."""
        if self._group and (old := self._records.get(id)):
            del self._groups[self._group(old)][id]
        if record is None:
            self._records.pop(id, None)
            return
        self._records[id] = record
        if self._group:
            self._groups.setdefault(self._group(record), {})[id] = record

    def _change(self, id: str, record: R | None) -> None:
        if (old := self._records.get(id)) != record:
            self.replaced.setdefault(id, old)
            self.load(id, record)


class ClaimTable(Table[Claim]):
    """Path claims, also sorted by stem, so that a look-up compares a few of them however many are held."""

    def __init__(self) -> None:
        super().__init__(Claim, lambda claim: claim.task)
        self._stems: list[tuple[str, str]] = []

    def load(self, id: str, record: Claim | None) -> None:
        entry = (paths.stem(id), id)
        if record is None and id in self:
            del self._stems[bisect_left(self._stems, entry)]
        elif record is not None and id not in self:
            insort(self._stems, entry)
        super().load(id, record)

    def overlapping(self, claim: str) -> Iterator[Claim]:
        return (held for held in self._near(claim) if paths.overlap(held.id, claim))

    def covering(self, path: str) -> Claim | None:
        return next((held for held in self._near(path) if paths.covers(held.id, path)), None)

    def _near(self, claim: str) -> Iterator[Claim]:
        *above, own = paths.stems_above(paths.fold(claim))
        for stem in above:
            yield from self._from(stem, stem.__eq__)
        yield from self._from(own, lambda stem: stem.startswith(own))

    def _from(self, start: str, belongs: Callable[[str], bool]) -> Iterator[Claim]:
        at = bisect_left(self._stems, (start, ""))
        while at < len(self._stems) and belongs(self._stems[at][0]):
            yield self[self._stems[at][1]]
            at += 1
