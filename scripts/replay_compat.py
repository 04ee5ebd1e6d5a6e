"""Replays the answers recorded from pinchtab-webgraph against pwg.

Usage: replay_compat.py PWG FOLDER, where FOLDER holds answers.json and the graphs that it names.
Every recorded key must have its recorded value, though pwg may add keys. The exceptions are in
compat_differences.json, each with its reason and with what pwg must answer instead. The example
flows in FOLDER must be valid as they are.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

ABSENT = "(absent)"
FLOWS = ["download-all-reports.json", "upload-document.json"]


def run(pwg: Path, folder: Path, record: dict[str, Any]) -> dict[str, Any]:
    """Makes a recorded call in a copy of the folder."""
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        (work / "home/caches").mkdir(parents=True)
        for file in folder.glob("*.json"):
            shutil.copyfile(file, work / file.name)
        for host, name in record.get("caches", {}).items():
            shutil.copyfile(folder / name, work / f"home/caches/{host}.json")
        graph = ["--graph", record["graph"]] if record["graph"] else []
        done = subprocess.run(
            [pwg, "query", *record["args"], *graph],
            cwd=work,
            env={"PINCHTAB_WEBGRAPH_HOME": "home"},
            capture_output=True,
            check=False,
        )
    return {"exit": done.returncode, "stdout": json.loads(done.stdout or "null")}


def differences(expected: Any, got: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each place where an answer lacks what is expected. A list's length is at `.#`."""
    if isinstance(expected, dict) and isinstance(got, dict):
        for key, value in expected.items():
            yield from differences(value, got.get(key, ABSENT), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(got, list):
        yield from differences(len(expected), len(got), f"{path}.#")
        for index, pair in enumerate(zip(expected, got)):
            yield from differences(*pair, f"{path}.{index}")
    elif expected != got:
        yield path, expected, got


def is_valid_flow(pwg: Path, file: Path) -> bool:
    """Whether a flow validates with no warning, and its verdict says what the document does."""
    document = json.loads(file.read_bytes())
    expected = {key: document[key] for key in ["name", "host", "capabilities"]}
    expected |= {"status": "ok", "steps": len(document["steps"]), "warnings": []}
    expected |= {"inputs": sorted(document.get("inputs", {}))}
    with tempfile.TemporaryDirectory() as home:
        call = [pwg, "flow", "validate", file]
        done = subprocess.run(call, env={"PWG_HOME": home}, capture_output=True, check=False)
    found = list(differences(expected, json.loads(done.stdout or "null")))
    for path, wanted, actual in found:
        print(f"flow validate {file.name}: {path} is {actual!r}, not {wanted!r}")
    return done.returncode == 0 and not found


def main(pwg: Path, folder: Path) -> int:
    records = json.loads((folder / "answers.json").read_bytes())
    permitted = json.loads(Path(__file__).with_name("compat_differences.json").read_bytes())
    unused = {entry["reason"] for entry in permitted}
    failed = 0
    for record in records:
        call = shlex.join(record["args"])
        got = run(pwg, folder, record)
        found = list(differences({"exit": record["exit"], "stdout": record["stdout"]}, got))
        for entry in permitted:
            if not fnmatchcase(call, entry["call"]):
                continue
            kept = [d for d in found if not any(fnmatchcase(d[0], p) for p in entry["paths"])]
            if len(kept) < len(found):
                unused.discard(entry["reason"])
                found = kept + list(differences(entry.get("instead", {}), got))
        for path, expected, actual in found:
            print(f"query {call} ({record['graph']}): {path} is {actual!r}, not {expected!r}")
        failed += bool(found)
    for reason in sorted(unused):
        print(f"This difference no longer occurs, so remove it: {reason}")
    print(f"{len(records) - failed} of {len(records)} recorded answers agree or differ as listed.")
    valid = sum(is_valid_flow(pwg, folder / name) for name in FLOWS)
    print(f"{valid} of {len(FLOWS)} example flows are valid.")
    return 1 if failed or unused or valid < len(FLOWS) else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
