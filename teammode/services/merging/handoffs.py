"""Unfinished edits follow their task to the other engineer's worktree."""

from dataclasses import replace

from teammode.core import merging
from teammode.services.looking import look
from teammode.services.merging.site import Site


def carry(site: Site) -> None:
    """An edit that does not fit the other worktree stays, and is merged from where it is."""
    with site.read() as team:
        left, tree = merging.left_behind(team), team.request.tree
    if not left:
        return
    present, carrying = site.snapshots.files(tree), []
    ends = {source: (edits[0].before, edits[-1].after) for source, (_, edits) in left.items()}
    lacking = site.snapshots.objects.stand_ins(blob for pair in ends.values() for blob in pair)
    with site.change() as team:
        for source, (target, edits) in left.items():
            before, after = ends[source]
            fits = present.get(target, "") == before and target not in team.strays
            if fits and before not in lacking and after not in lacking:
                merging.carry(team, source, target, edits)
                carrying.append((source, target, before, after))
        team.sites.put(replace(team.sites[""], carrying=tuple(carrying)))
    if carrying:
        finish(site)


def finish(site: Site) -> None:
    """A file that was edited since the handoff was cut short stays as it is, and so does its twin."""
    snapshots, carrying = site.snapshots, site.trees.carrying
    present, arriving, leaving = snapshots.files(snapshots.take()), {}, {}
    for source, target, before, after in carrying:
        if {present.get(source, ""), present.get(target, "")} <= {before, after}:
            arriving[target], leaving[source] = after, before
    snapshots.put_all(arriving)
    snapshots.put_all(leaving)
    look(site.app, site.team_id, meant=[file for source, target, *_ in carrying for file in (source, target)])
    site.note(carrying=())
