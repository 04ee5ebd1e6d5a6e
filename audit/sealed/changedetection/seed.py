"""Seeds changedetection.io's store with watches and their history, without fetching anything."""

import base64
import hashlib
import importlib
from pathlib import Path

FIRST_CHECK = 1746086400  # 1 May 2025
WEEK = 7 * 24 * 3600
# The title, address, group and snapshots of each watch.
WATCHES = [
    ("Millbrook flour prices", "mill.example.test/prices", "Suppliers", [
        "Strong white 25 kg: 18.40\nDark rye 25 kg: 21.00",
        "Strong white 25 kg: 19.10\nDark rye 25 kg: 21.00",
        "Strong white 25 kg: 19.10\nDark rye 25 kg: 22.75\nStoneground spelt is back in stock",
    ]),
    ("Dairy delivery days", "dairy.example.test/rounds", "Suppliers", [
        "Butter and cream come on Tuesdays",
        "Butter and cream come on Thursdays",
    ]),
    ("Crumb and Co menu", "crumb.example.test/menu", "Competitors", [
        "Sourdough loaf 4.20\nAlmond croissant 3.10",
        "Sourdough loaf 4.50\nAlmond croissant 3.10\nCardamom bun 3.40",
    ]),
    ("Council market notices", "council.example.test/markets", "Regulations", [
        "Stall permits are valid until December",
        "Stall permits must be renewed by 30 September",
    ]),
    ("Used deck ovens", "auction.example.test/ovens", "Equipment", ["Three-deck electric oven, collection only"]),
]

store = importlib.import_module("changedetectionio.store").ChangeDetectionStore(
    datastore_path=str(Path("seed").resolve()), include_default_watches=False
)
try:
    settings = store.data["settings"]
    salt = bytes(32)
    key = hashlib.pbkdf2_hmac("sha256", b"audit-pass-1", salt, 100000)
    settings["application"]["password"] = base64.b64encode(salt + key).decode()
    settings["application"]["scheduler_timezone_default"] = "UTC"
    settings["requests"]["time_between_check"].update(weeks=1000, hours=None)  # Nothing falls due.
    for number, (title, address, group, snapshots) in enumerate(WATCHES):
        watch = store.data["watching"][store.add_watch(f"https://{address}", tag=group, extras={"title": title})]
        times = [FIRST_CHECK + index * WEEK + number * 3600 for index in range(len(snapshots))]
        for time, text in zip(times, snapshots, strict=True):
            watch.save_history_text(text, time, hashlib.md5(text.encode()).hexdigest())
        watch.update(date_created=FIRST_CHECK, last_checked=times[-1], check_count=len(times))
        watch["paused"] = group == "Equipment"
finally:
    store.stop_thread = True
    store.save_data_thread.join()
store.sync_to_json()
