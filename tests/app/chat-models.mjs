// Stand-ins for the three ways to a model, written from their documentation. Each plays a script:
// a list of messages, of which each may have these keys.
//   say      pieces of prose          calls   [name, arguments] of each tool call
//   refuse   an HTTP status           wait    its Retry-After
//   end      "broken", "closed", "error", "length" or "held", in place of a proper end
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const KEY = "sk-stand-in-4f9c2b7e1d";

const halves = (value) => {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return [text.slice(0, 5), text.slice(5)];
};

const event = (data) => `event: ${data.type}\r\ndata: ${JSON.stringify(data)}\r\n\r\n`;

function anthropicBlock(index, content_block, deltas) {
  return [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

const ANTHROPIC = {
  path: "/v1/messages",
  variables: (url) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url }),
  /** Why the API would refuse a request. */
  fault(headers, { max_tokens, messages, tools }) {
    if (headers["x-api-key"] !== KEY || !headers["anthropic-version"]) return "headers";
    if (!max_tokens || tools.some((tool) => tool.input_schema.type !== "object")) return "body";
    const blocks = (message) => (Array.isArray(message?.content) ? message.content : []);
    for (const [at, message] of messages.entries()) {
      if (message.role !== ["user", "assistant"][at % 2] || !message.content.length) return "turns";
      const used = blocks(message).filter(({ type }) => type === "tool_use");
      const answered = blocks(messages[at + 1]).flatMap((block) => block.tool_use_id ?? []);
      if (String(used.map(({ id }) => id)) !== String(answered)) return "tool results";
      if (used.length > 0 && blocks(message)[0].signature !== "signed") return "thinking";
      if (blocks(message).some(({ text }) => text === "")) return "empty text";
    }
  },
  read: ({ model, tools, messages }) => ({
    model,
    tools: tools.map(({ name, input_schema }) => ({ name, schema: input_schema })),
    messages: messages.map(({ content }) => content).filter((it) => typeof it === "string"),
    results: messages.flatMap(({ content }) => content).flatMap((block) => block.content ?? []),
  }),
  body: ({ say = [], calls = [] }) =>
    [
      { type: "message_start", message: { id: "msg_1", role: "assistant", content: [] } },
      { type: "ping" },
      ...anthropicBlock(0, { type: "thinking", thinking: "" }, [
        { type: "thinking_delta", thinking: "Hidden thought" },
        { type: "signature_delta", signature: "signed" },
      ]),
      ...anthropicBlock(
        1,
        { type: "text", text: "" },
        say.map((text) => ({ type: "text_delta", text })),
      ),
      ...calls.flatMap(([name, input], at) =>
        anthropicBlock(
          at + 2,
          { type: "tool_use", id: `toolu_${at}`, name, input: {} },
          halves(input).map((partial_json) => ({ type: "input_json_delta", partial_json })),
        ),
      ),
    ].map(event),
  reasons: { done: "end_turn", calls: "tool_use", length: "max_tokens" },
  end: (stop_reason) =>
    event({ type: "message_delta", delta: { stop_reason } }) + event({ type: "message_stop" }),
  error: (message) => ({ type: "error", error: { type: "api_error", message } }),
};

const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

const OPENAI = {
  path: "/v1/chat/completions",
  variables: (url) => ({
    PINCHTAB_UI_CHAT_BACKEND: "openai",
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/v1/`,
  }),
  fault(headers, { messages, tools }) {
    if (headers.authorization !== `Bearer ${KEY}`) return "headers";
    if (tools.some((tool) => tool.function.parameters.type !== "object")) return "body";
    const used = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    const answered = messages.flatMap((message) => message.tool_call_id ?? []);
    if (String(used) !== String(answered)) return "tool results";
  },
  read: ({ model, tools, messages }) => ({
    model,
    tools: tools.map(({ function: { name, parameters } }) => ({ name, schema: parameters })),
    messages: messages
      .filter((it) => ["user", "assistant"].includes(it.role) && !it.tool_calls)
      .map(({ content }) => content),
    results: messages.filter(({ role }) => role === "tool").map(({ content }) => content),
  }),
  body: ({ say = [], calls = [] }) => [
    ": keep-alive\n\n",
    `data: {"choices": []}\n\n`,
    chunk({ role: "assistant", content: null }),
    ...say.map((content) => chunk({ content })),
    ...calls.flatMap(([name, input], index) =>
      [
        { index, id: `call_${index}`, type: "function", function: { name, arguments: "" } },
        ...halves(input).map((piece) => ({ index, function: { arguments: piece } })),
      ].map((call) => chunk({ tool_calls: [call] })),
    ),
  ],
  reasons: { done: "stop", calls: "tool_calls", length: "length" },
  end: (reason) => `${chunk({}, reason)}data: [DONE]\n\n`,
  error: (message) => ({ error: { type: "server_error", message } }),
};

async function startApi(format) {
  let [script, requests, held] = [[], [], null];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push(body);
    const refuse = (status, message, headers) =>
      response.writeHead(status, headers).end(JSON.stringify(format.error(message)));
    const fault = request.url === format.path ? format.fault(request.headers, body) : "path";
    if (fault || !body.stream) return refuse(400, `Wrong ${fault}`);
    const message = script.length > 1 ? script.shift() : script[0];
    if (message.refuse) {
      const headers = { "retry-after": message.wait ?? 0, location: "/elsewhere" };
      return refuse(message.refuse, `Refused ${KEY}`, headers);
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    // Chunks of 61 bytes end within lines and within characters.
    const bytes = Buffer.from(format.body(message).join(""));
    for (let at = 0; at < bytes.length; at += 61) response.write(bytes.subarray(at, at + 61));
    const finish = (reason) => response.end(format.end(format.reasons[reason]));
    if (message.end === "held") held = Object.assign(response, { release: () => finish("done") });
    else if (message.end === "broken") response.write("data: {", () => response.destroy());
    else if (message.end === "closed") response.end();
    else if (message.end === "error") response.end(event(format.error(`Overloaded ${KEY}`)));
    else finish(message.end ?? (message.calls ? "calls" : "done"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    destination: url,
    variables: { ...format.variables(url), PINCHTAB_UI_MODEL: "stand-in" },
    play: (...messages) => ([script, requests, held] = [messages, [], null]),
    seen: () => requests.length > 0 && { ...format.read(requests.at(-1)), rounds: requests.length },
    isHeld: () => held !== null && !held.destroyed,
    release: () => held.release(),
    close: () => server.close().closeAllConnections(),
  };
}

/** A folder that is the whole PATH, so that no real `claude` can be found. */
function startProgram() {
  const folder = mkdtempSync(join(tmpdir(), "pwg-claude-"));
  const [script, record] = ["script.json", "seen.json"].map((name) => join(folder, name));
  symlinkSync(process.execPath, join(folder, "node"));
  const source = new URL("chat-claude.mjs", import.meta.url);
  writeFileSync(join(folder, "claude"), `#!/usr/bin/env node\nimport("${source}");\n`, {
    mode: 0o755,
  });
  const seen = () => existsSync(record) && JSON.parse(readFileSync(record, "utf8"));
  return {
    destination: "the claude program",
    variables: {
      PATH: folder,
      STAND_IN: folder,
      ANTHROPIC_API_KEY: KEY,
      PINCHTAB_UI_CHAT_BACKEND: "claude_code",
      PINCHTAB_UI_CLAUDE_CODE_MODEL: "stand-in",
    },
    play(...messages) {
      rmSync(record, { force: true });
      writeFileSync(script, JSON.stringify(messages));
    },
    seen,
    isHeld() {
      try {
        return process.kill(seen().pid, 0);
      } catch {
        return false;
      }
    },
    close: () => rmSync(folder, { recursive: true }),
  };
}

export const STAND_INS = {
  anthropic: () => startApi(ANTHROPIC),
  openai: () => startApi(OPENAI),
  claude: startProgram,
};
