import os
import time

from teammode.workspace.checkpoints import Checkpoints


def test_pruning_keeps_within_budget_and_keeps_all_that_is_needed(anywhere):
    snapshots, versions, trees = anywhere.snapshots, [], []
    for _ in range(12):
        anywhere.write("big", os.urandom(100_000))
        trees.append(snapshots.take())
        versions.append(snapshots.files(trees[-1])["big"])
    checkpoints = Checkpoints(snapshots.objects)
    checkpoints.prune([], [])
    assert all(map(snapshots.read, versions))
    checkpoints.prune([trees[1], "0" * 40], [versions[2], ""], budget=250_000)
    kept = [number for number, blob in enumerate(versions) if snapshots.objects.existing([blob[7:]])]
    assert kept == [0, 1, 2, 9, 10, 11]  # The base, the two that were asked for, and the latest.
    assert [tree for _, tree in checkpoints.all()] == trees[:8:-1]
    anywhere.write("next")
    assert set(snapshots.changes(trees[1], snapshots.take())) == {"big", "next"}


def test_many_files_at_once_are_packed_and_pruned_like_any_others(plain):
    snapshots, versions = plain.snapshots, []
    for round in range(4):
        for number in range(60):
            plain.write(f"lib/{number}", f"{round} {number}")
        versions.append(plain.blobs()["lib/7"])
    assert len(list(snapshots.objects.folder.glob("objects/??/*"))) < 60
    Checkpoints(snapshots.objects).prune([], [versions[1]], budget=0)
    assert not snapshots.objects.existing([versions[2][7:]])
    assert [snapshots.read(versions[round]) for round in (0, 1, 3)] == [b"0 7", b"1 7", b"3 7"]


def test_checkpoints_thin_out_with_age(plain, monkeypatch):
    tree, now = plain.snapshots.take(), time.time()
    checkpoints = Checkpoints(plain.snapshots.objects)
    for age in range(30 * 86400, 0, -600):
        with monkeypatch.context() as then:
            then.setattr(time, "time", lambda age=age: now - age)
            checkpoints.add(tree)
    checkpoints.prune([], [])
    ages = [now - at for at, _ in checkpoints.all()]
    assert 50 < len(ages) < 100 and 12 * 86400 < max(ages) <= 14 * 86400 + 1
