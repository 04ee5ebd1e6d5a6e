"""Seeds Label Studio through its own API, called in process."""

import importlib
import json
from pathlib import Path
from typing import Any

importlib.import_module("django").setup()
User = importlib.import_module("users.models").User
Organization = importlib.import_module("organizations.models").Organization
client = importlib.import_module("rest_framework.test").APIClient()


def post(path: str, body: object) -> Any:
    response = client.post(path, body, format="json")
    if response.status_code >= 300:
        raise SystemExit(f"{path}: {response.content!r}")
    return response.json()


def answer(choice: str) -> list[object]:
    return [{"from_name": "kind", "to_name": "text", "type": "choices", "value": {"choices": [choice]}}]


organization = None
for number, name in enumerate(["Admin Okafor", "Ines Carvalho", "Tobias Lindqvist"], 1):
    first, last = name.split()
    user = User.objects.create_user(
        f"{first.lower()}@example.test", f"audit-pass-{number}", username=first.lower(), first_name=first, last_name=last
    )
    if organization is None:
        organization = Organization.create_organization(created_by=user, title="Larkspur Cycles")
    else:
        organization.add_user(user)
    user.active_organization = organization
    user.allow_newsletters = False
    user.save()
client.force_authenticate(User.objects.get(username="admin"))

for project in json.loads(Path(__file__).with_name("projects.json").read_text()):
    choices = "".join(f'<Choice value="{choice}"/>' for choice in project.pop("choices"))
    tasks = project.pop("tasks")
    project["label_config"] = (
        f'<View>\n<Text name="text" value="$text"/>\n<Choices name="kind" toName="text">{choices}</Choices>\n</View>'
    )
    key = post("/api/projects/", project)["id"]
    post("/api/dm/views/", {"project": key, "data": {"title": "Default", "type": "list", "target": "tasks"}})
    for text, choice in tasks:
        task = post(f"/api/projects/{key}/tasks/", {"data": {"text": text}})["id"]
        if choice:
            post(f"/api/tasks/{task}/annotations/", {"result": answer(choice), "lead_time": 12})
