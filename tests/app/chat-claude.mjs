// A stand-in for the `claude` program in print mode. chat-models.mjs describes its script, in which
// `ownTools` also makes it keep tools of its own.
import { spawn } from "node:child_process";
import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const [flags, { env }] = [process.argv.slice(2), process];
const flag = (name) => (flags.includes(name) ? flags[flags.indexOf(name) + 1] : undefined);
const print = (line) => process.stdout.write(`${JSON.stringify(line)}\n`);
const script = JSON.parse(readFileSync(join(env.STAND_IN, "script.json"), "utf8"));
const input = await text(process.stdin);

const [[name, { command, args }]] = Object.entries(JSON.parse(flag("--mcp-config")).mcpServers);
const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
const notify = (message) =>
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
let id = 0;
async function call(method, params) {
  notify({ id: ++id, method, params });
  return JSON.parse((await replies.next()).value).result;
}

const clientInfo = { name: "stand-in", version: "1" };
await call("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
notify({ method: "notifications/initialized" });
const { tools } = await call("tools/list", {});
const seen = {
  pid: process.pid,
  flags,
  env,
  input,
  files: readdirSync("."),
  model: flag("--model"),
  tools: tools.map(({ name, inputSchema }) => ({ name, schema: inputSchema })),
  messages: JSON.parse(input.split("\n")[1]).map(({ content }) => content),
  results: [],
  rounds: 0,
};
function record() {
  writeFileSync(join(env.STAND_IN, "next.json"), JSON.stringify(seen));
  renameSync(join(env.STAND_IN, "next.json"), join(env.STAND_IN, "seen.json"));
}

async function useTool(tool, input) {
  const isOffered = tools.some(({ name }) => name === tool);
  const qualified = isOffered ? `mcp__${name}__${tool}` : tool;
  const content = [{ type: "tool_use", id: "toolu_1", name: qualified, input }];
  print({ type: "assistant", message: { role: "assistant", content } });
  if (!flag("--allowedTools").split(",").includes(qualified)) return "No such tool available";
  return (await call("tools/call", { name: tool, arguments: input })).content[0].text;
}

async function play() {
  const result = (keys) => print({ type: "result", subtype: "success", is_error: false, ...keys });
  const fail = (said) =>
    result({ is_error: true, result: `API Error: ${said} ${env.ANTHROPIC_API_KEY}` });
  while (seen.rounds < Number(flag("--max-turns"))) {
    const { say = [], calls, refuse, end } = script.length > 1 ? script.shift() : script[0];
    seen.rounds++;
    record();
    if (refuse && script[0].refuse) return fail(`${refuse} Refused`);
    if (refuse) {
      print({ type: "system", subtype: "api_retry", attempt: 1, error_status: refuse });
      continue;
    }
    for (const text of say) {
      const event = { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } };
      print({ type: "stream_event", event });
    }
    if (end === "held") return new Promise(() => {});
    if (end === "broken") return process.stderr.write(`Crashed ${env.ANTHROPIC_API_KEY}`);
    if (end === "closed") return;
    if (end === "error") return fail("Overloaded");
    if (end === "length") return result({ stop_reason: "max_tokens" });
    if (!calls) return result({ result: say.join(""), stop_reason: "end_turn" });
    for (const [tool, input] of calls) seen.results.push(await useTool(tool, input));
  }
  result({ subtype: "error_max_turns", is_error: true });
}

const own = script[0].ownTools ?? (flag("--tools") === "" ? ["EndConversation"] : ["Bash", "Read"]);
print({
  type: "system",
  subtype: "init",
  tools: [...own, ...tools.map((tool) => `mcp__${name}__${tool.name}`)],
  mcp_servers: [{ name, status: "connected" }],
});
await play();
server.stdin.end();
