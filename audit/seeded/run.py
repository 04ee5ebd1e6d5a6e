"""Seeds each change of changes.json into a copy of an app, and checks what `pwg audit` says of it.

A fault must fail the audit, and the first line of its report must name it. A harmless change must pass.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
AUDIT = HERE.parent
PWG = os.environ["PWG_BINARY"]
NODE_MODULES = Path(os.environ["PWG_FRAMEWORKS"]) / "node_modules"


def copy_django(folder: Path) -> dict[str, Any]:
    subprocess.run([AUDIT / "site.sh", "install", "django-admin"], check=True)
    installed = subprocess.check_output([AUDIT / "site.sh", "folder", "django-admin"], text=True)
    shutil.copytree(AUDIT / "django-admin", folder / "app")
    shutil.copy(AUDIT / "common.sh", folder)
    (folder / "site").mkdir()
    (folder / "site/venv").symlink_to(Path(installed.strip()) / "venv")
    own = json.loads((AUDIT / "django-admin/goals.json").read_text())
    return {"serve": "app/site.sh serve site $PORT", "start": own["start"], "login": own["login"], "goals": own["goals"]}


def copy_boatyard(folder: Path) -> dict[str, Any]:
    shutil.copytree(HERE / "boatyard", folder / "app")
    (folder / "node_modules").symlink_to(NODE_MODULES)
    bundle = "node_modules/.bin/esbuild app/app.jsx --bundle --minify --jsx=automatic --outfile=app/app.js"
    return {"serve": f"{bundle} && exec python3 app/serve.py $PORT", "start": "/"}


APPS = {"django-admin": copy_django, "boatyard": copy_boatyard}


def audit(app: str, edits: list[list[str]], golden: str | None) -> tuple[int, str, str]:
    """The exit code, the printed report and the golden snapshot. With no `golden`, one is written."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sites.json").write_text(json.dumps({"name": "app", **APPS[app](folder)}))
        for file, old, new in edits:
            path = folder / "app" / file
            path.parent.mkdir(parents=True, exist_ok=True)
            text = path.read_text() if path.exists() else ""
            if old not in text:
                sys.exit(f"{file} of {app} does not have {old!r}")
            # An edit with nothing to replace adds to the end.
            path.write_text(text.replace(old, new) if old else text + new)
        if golden:
            (folder / "app.golden.json").write_text(golden)
        command = [PWG, "audit", "--sites", "sites.json", "--no-replay", *([] if golden else ["--update"])]
        done = subprocess.run(command, cwd=folder, env={**os.environ, "PWG_MODEL": "none"}, capture_output=True, text=True, check=False)
        if not golden and done.returncode != 0:
            sys.exit(done.stdout + done.stderr)
        return done.returncode, done.stdout, (folder / "app.golden.json").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the app and the name of a change")
    parser.add_argument("--verbose", action="store_true", help="print every report")
    arguments = parser.parse_args()
    results: dict[str, list[bool]] = {"faults were caught and named": [], "harmless changes passed": []}
    for app, changes in json.loads((HERE / "changes.json").read_text()).items():
        chosen = [change for change in changes if re.search(arguments.only, f"{app} {change['name']}")]
        golden = audit(app, [], None)[2] if chosen else ""
        for change in chosen:
            code, report, _ = audit(app, change["edits"], golden)
            first = report.splitlines()[1].strip() if code == 1 and report.startswith("app\n") else ""
            is_right = bool(re.search(change["says"], first)) if "says" in change else code == 0
            list(results.values())["says" not in change].append(is_right)
            print(f"{'ok' if is_right else 'FAILED':6} {app}: {change['name']}: {first or f'exit {code}'}", flush=True)
            if arguments.verbose or not is_right:
                print(re.split(r"\n  (?:missed|wrong) |\nSite  ", report)[0], *re.findall("^Regression.*", report, re.MULTILINE), sep="\n")
    for what, each in results.items():
        print(f"{sum(each)} of {len(each)} {what}.")
    sys.exit(not all(all(each) for each in results.values()))


if __name__ == "__main__":
    main()
