"""Approved work moves from each engineer's worktree to the combined one, and from there to the person's branch.

Every step finds what is left to do from the state, so any of them can be repeated after a crash. One that writes files
is put on record first, and is mended before anybody looks at those files again. The steps run inside `looking`.
"""
