"""Prints the licences of the crates and scripts that go into a binary. Usage: notices.py TARGET"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LICENCE_FILE = re.compile(r"(^|\.)(licen[cs]e|copying|notice|unlicense)", re.IGNORECASE)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def linked_crates(target: str) -> list[dict[str, str]]:
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    return [it for it in metadata["packages"] if (it["name"], "v" + it["version"]) in linked]


def main(target: str) -> None:
    users: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(target):
        root = Path(crate["manifest_path"]).parent
        # Whole trees, since a crate may bundle a C library, and pwg bundles scripts.
        files = (root / "src" if crate["name"] == "pwg" else root).rglob("*")
        files = (it for it in files if LICENCE_FILE.search(it.name) and it.is_file())
        texts = {it.read_text(errors="replace").strip() for it in files}
        for text in texts or {f"Under {crate['license']}. The crate has no licence file."}:
            users[text].append(f"{crate['name']} {crate['version']}")
    print("pwg holds this third-party code. Cargo fetches each crate's source by name and version.\n")
    for text, crates in sorted(users.items(), key=lambda pair: (pair[1], pair[0])):
        print("=" * 80, "In " + ", ".join(crates), "", text, "", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
