"""Seeds Prefect through its own API, called in process."""

import importlib
import sqlite3
from datetime import UTC, datetime, timedelta
from typing import Any

NOW = datetime(2025, 6, 2, 12, tzinfo=UTC)  # site.sh moves this to the time of each start.
# The name, flow, description and schedule of each deployment.
DEPLOYMENTS = [
    ("nightly-orders", "import-orders", "Copies web shop orders into the warehouse", "0 2 * * *"),
    ("weekly-forecast", "forecast-beans", "Predicts how much green coffee to buy", "0 6 * * 1"),
    ("monthly-invoices", "send-invoices", "Bills the wholesale cafes", "0 9 1 * *"),
]
# The name, deployment, age in hours, last state and last log line of each run.
RUNS = [
    ("amber-heron", "nightly-orders", 34, "COMPLETED", "Imported 412 orders"),
    ("brisk-otter", "nightly-orders", 10, "COMPLETED", "Imported 388 orders"),
    ("calm-ibis", "weekly-forecast", 6, "COMPLETED", "Forecast written for 3 origins"),
    ("dusty-lynx", "monthly-invoices", 3, "FAILED", "VAT number missing for Harbour Cafe"),
    ("eager-wren", "weekly-forecast", 2, "CANCELLED", "Stopped by the operator"),
]
VARIABLES = {"free_shipping_threshold": 45, "default_roast": "medium-dark", "support_email": "help@example.test"}
BLOCKS = [
    ("secret", "shop-api-token", {"value": "not-a-real-token"}),
    ("local-file-system", "invoice-archive", {"basepath": "/srv/roastery/invoices"}),
    ("local-file-system", "forecast-output", {"basepath": "/srv/roastery/forecasts"}),
]

app = importlib.import_module("prefect.server.api.server").create_app(ephemeral=True)
client = importlib.import_module("starlette.testclient").TestClient(app)


def call(path: str, body: object = None) -> Any:
    response = client.request("GET" if body is None else "POST", "/api" + path, json=body)
    if response.status_code >= 300:
        raise SystemExit(f"{path}: {response.text}")
    return response.json() if response.content else None


def finish(table: str, key: str, start: datetime, last: str, message: str) -> None:
    """Ends a run, then backdates it, since the API stamps each state with the present."""
    for kind in ["RUNNING", last]:
        state = {"type": kind, "message": message if kind == "FAILED" else None}
        call(f"/{table}s/{key}/set_state", {"state": state, "force": True})
    began, ended = (f"{start + timedelta(seconds=seconds):%F %T.%f}" for seconds in (0, 95))
    with sqlite3.connect("seed/prefect.db", timeout=60) as database:
        database.execute(
            f"UPDATE {table} SET expected_start_time = ?, start_time = ?, end_time = ?, state_timestamp = ?,"
            " total_run_time = '1970-01-01 00:01:35.000000' WHERE id = ?",
            (began, began, ended, ended, key),
        )
        database.execute(
            f"UPDATE {table}_state SET timestamp = CASE type WHEN 'RUNNING' THEN ? WHEN ? THEN ? ELSE ? END"
            f" WHERE {table}_id = ?",
            (began, last, ended, f"{start - timedelta(seconds=5):%F %T.%f}", key),
        )
    database.close()


with client:
    for name, description in [("roastery-office", "The server under the stairs"), ("warehouse", "Packing hall PC")]:
        call("/work_pools/", {"name": name, "type": "process", "description": description})
    call("/work_pools/roastery-office/queues", {"name": "urgent", "description": "Jobs that block dispatch"})
    deployments = {}
    for name, flow, description, cron in DEPLOYMENTS:
        deployments[name] = call("/deployments/", {
            "name": name, "flow_id": call("/flows/", {"name": flow})["id"], "description": description,
            "work_pool_name": "roastery-office", "entrypoint": f"flows.py:{flow.replace('-', '_')}",
            "schedules": [{"schedule": {"cron": cron, "timezone": "UTC"}, "active": True}],
            "parameters": {"region": "north"}, "tags": ["production"],
            "parameter_openapi_schema": {
                "type": "object", "title": "Parameters",
                "properties": {"region": {"type": "string", "title": "region", "position": 0}},
            },
        })
    for name, deployment, hours, last, message in RUNS:
        start = NOW - timedelta(hours=hours)
        run = call(f"/deployments/{deployments[deployment]['id']}/create_flow_run", {
            "name": name, "state": {"type": "PENDING"},
        })["id"]
        task = call("/task_runs/", {
            "name": f"process-{name}", "flow_run_id": run, "task_key": "process", "dynamic_key": "0",
        })["id"]
        finish("task_run", task, start, last, message)
        finish("flow_run", run, start, last, message)
        call("/logs/", [{
            "name": "prefect.flow_runs", "level": 40 if last == "FAILED" else 20, "message": message,
            "timestamp": (start + timedelta(seconds=90)).isoformat(), "flow_run_id": run,
        }])
        if name == "calm-ibis":
            call("/artifacts/", {
                "key": "bean-forecast", "type": "markdown", "flow_run_id": run, "description": "Next week's purchase",
                "data": "Buy 14 sacks of Huila and 9 sacks of Sidama.",
            })
    for name, value in VARIABLES.items():
        call("/variables/", {"name": name, "value": value})
    for slug, name, data in BLOCKS:
        kind = call(f"/block_types/slug/{slug}")["id"]
        schema = call("/block_schemas/filter", {"block_schemas": {"block_type_id": {"any_": [kind]}}})[0]["id"]
        call("/block_documents/", {"name": name, "data": data, "block_type_id": kind, "block_schema_id": schema})
    call("/v2/concurrency_limits/", {"name": "warehouse-database", "limit": 4})
    call("/concurrency_limits/", {"tag": "shop-api", "concurrency_limit": 2})
    call("/automations/", {
        "name": "Cancel crashed runs", "description": "Stops a run that has crashed",
        "trigger": {"type": "event", "posture": "Reactive", "expect": ["prefect.flow-run.Crashed"], "threshold": 1,
                    "match": {"prefect.resource.id": "prefect.flow-run.*"}},
        "actions": [{"type": "cancel-flow-run"}],
    })
