import os
import subprocess

import pytest

from teammode.workspace.patches import patches
from teammode.workspace.private_index import LARGEST_COPY


def version(folder, path, content):
    folder.write(path, content)
    return folder.blobs()[path]


def test_patches_come_in_order_and_apply_with_git(plain, folder_at):
    one, two, three = (version(plain, "src/a b.py", text) for text in ("1\n", "1\n++ 2\n", "diff --git a/1 b/1\n"))
    made = patches(plain.snapshots, [("src/a b.py", *pair) for pair in [("", one), (one, two), (two, three)]])
    assert [(patch.added, patch.removed) for patch in made] == [(1, 0), (1, 0), (1, 2)]
    copy = folder_at("copy")
    for patch in made:
        subprocess.run(["git", "apply"], input=patch.text.encode(), cwd=copy.root, check=True)
    assert copy.blobs() == plain.blobs()


@pytest.mark.skipif(os.name == "nt", reason="needs modes, links and a newline in a name")
def test_changes_that_are_not_text_read_sensibly(plain):
    text, binary = version(plain, "a", "text\n"), version(plain, "b", b"\0\1")
    (plain.root / "link").symlink_to("target")
    os.truncate(plain.write("huge"), LARGEST_COPY + 1)
    blobs = plain.blobs()
    edits = [("b", "", binary), ("a", text, text.replace("100644", "100755")), ("a", text, blobs["link"])]
    edits += [("huge", "", blobs["huge"]), ("new\nline", text, ""), ("a", text, text)]
    binary, mode, link, huge, odd, same = (patch.text for patch in patches(plain.snapshots, edits))
    assert "Binary files /dev/null and b/b differ" in binary
    assert mode == "diff --git a/a b/a\nold mode 100644\nnew mode 100755\n"
    assert "-text" in link and "new file mode 120000" in link and "+target" in link
    assert "too large" in huge and "120000" not in huge
    assert '--- "a/new\\nline"' in odd
    assert same == ""


@pytest.mark.parametrize("path", [".env", "deploy/.ENV.local", "a.pem", "config/secrets/token"])
def test_protected_content_never_enters_a_patch(plain, path):
    edit = (path, version(plain, path, "hunter2"), version(plain, path, "hunter3"))
    [patch] = patches(plain.snapshots, [edit])
    assert "hunter" not in patch.text and "Protected" in patch.text and path in patch.text


def test_many_edits_take_two_processes(plain, processes):
    for number in range(300):
        plain.write(str(number), f"{number}\n")
    edits = [(path, "", blob) for path, blob in plain.blobs().items()]
    processes.clear()
    assert all(patch.text.endswith(f"+{patch.path}\n") for patch in patches(plain.snapshots, edits))
    assert len(processes) == 2
