"""Drives the reference UTCP client for tests/utcp.rs.

The argument is the manual's call template. The first line printed lists the tools. Each line
read is then a call, [tool, arguments], and is answered by a line with its result.
"""

import asyncio
import json
import logging
import sys

import jsonschema
from utcp.utcp_client import UtcpClient


async def main(template: dict[str, object]) -> None:
    logging.disable(logging.CRITICAL)
    client = await UtcpClient.create(config={"manual_call_templates": [template]})
    tools = {tool.name: tool for tool in await client.config.tool_repository.get_tools()}
    print(json.dumps(list(tools)), flush=True)
    for line in sys.stdin:
        name, arguments = json.loads(line)
        result = await client.call_tool(name, arguments)
        jsonschema.validate(result, tools[name].outputs.model_dump(exclude_unset=True))
        print(json.dumps(result), flush=True)


asyncio.run(main(json.loads(sys.argv[1])))
