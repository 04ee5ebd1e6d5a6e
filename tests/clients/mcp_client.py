"""Drives the official MCP client for tests/surfaces.

The arguments are the client's mode and those of `pwg mcp`. Each line read is [method, arguments],
and is answered by a line with the result, or with {"error": …}. The client checks each structured
result against the tool's schema. The method list_changes counts the notifications that the list of
tools has changed. With the newest protocol they come only after the method listen.
"""

import json
import os
import sys
from contextlib import AsyncExitStack

import anyio
from mcp import Client, MCPError, StdioServerParameters


def plain(result):
    return result.model_dump(mode="json", by_alias=True, exclude_unset=True)


async def call_tool(client, name, arguments, cancel_when_progress_lacks=None):
    progress, result = [], {}
    with anyio.CancelScope() as scope:

        async def note(count, _total, message):
            progress.append([count, message])
            if cancel_when_progress_lacks and cancel_when_progress_lacks not in message:
                scope.cancel()

        result = plain(await client.call_tool(name, arguments, progress_callback=note))
    return {**result, "progress": progress}


async def main(mode, *flags):
    server = StdioServerParameters(command="pwg", args=["mcp", *flags], env=dict(os.environ))
    changes = []

    async def note(message):
        if getattr(message, "method", None) == "notifications/tools/list_changed":
            changes.append(message)

    async with Client(server, mode=mode, message_handler=note) as client, AsyncExitStack() as subscriptions:
        while line := await anyio.to_thread.run_sync(sys.stdin.readline):
            method, arguments = json.loads(line)
            try:
                if method == "call_tool":
                    answer = await call_tool(client, **arguments)
                elif method == "listen":
                    subscription = await subscriptions.enter_async_context(client.listen(**arguments))
                    answer = plain(subscription.honored)
                elif method == "list_changes":
                    answer = len(changes)
                else:
                    answer = plain(await getattr(client, method)(**arguments))
            except MCPError as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), flush=True)


anyio.run(main, *sys.argv[1:])
