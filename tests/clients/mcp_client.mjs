// Drives the official TypeScript MCP client, as mcp_client.py does the Python one.
//
// The arguments are those of `pwg mcp`. Each line read is [method, arguments], and is answered by a
// line with the result, or with {"error": …}. The client keeps its default timeout, and checks each
// structured result against the tool's schema. The method list_changes counts the notifications that
// the list of tools has changed.

import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const client = new Client({ name: "pwg-tests", version: "0" });
let changes = 0;
client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
await client.connect(new StdioClientTransport({ command: "pwg", args: ["mcp", ...process.argv.slice(2)], env: process.env }));
await client.listTools(); // The client learns the schemas of results from this.

const methods = { list_tools: client.listTools, call_tool: client.callTool, list_changes: async () => changes };
for await (const line of createInterface({ input: process.stdin })) {
  const [method, args] = JSON.parse(line);
  const answer = await methods[method].call(client, args).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify(answer));
}
await client.close();
