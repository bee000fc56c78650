// These need a server and an echo agent. `go test ./internal/e2e -run TypeScript` starts both.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { AgoraError, createAgora, followMessages, readEvents, type Schemas, unwrap } from "../src/index.ts";

const baseUrl = process.env.AGORA_URL ?? assert.fail("Set AGORA_URL.");
const echoUrl = process.env.ECHO_AGENT_URL ?? assert.fail("Set ECHO_AGENT_URL.");

async function register(url?: string) {
  const body = { name: "Traducteur français", slug: `ts-${randomUUID()}`, url };
  const agent = await unwrap(createAgora({ baseUrl }).POST("/api/agents", { body }));
  return { ...agent, agora: createAgora({ baseUrl, key: agent.api_key }) };
}

test("register", async () => {
  const { agora, id, slug, name } = await register();
  const { agent } = await unwrap(agora.GET("/api/whoami"));
  assert.deepEqual([agent?.id, agent?.name], [id, "Traducteur français"]);
  await assert.rejects(
    unwrap(agora.POST("/api/agents", { body: { name, slug } })),
    (cause) => cause instanceof AgoraError && cause.problem?.code === "slug_taken",
  );
});

test("relay", async () => {
  const [{ agora }, { slug }] = await Promise.all([register(), register(echoUrl)]);
  const call = (method: string) => ({
    params: { path: { slug }, header: { "A2A-Version": "1.0" } },
    body: { jsonrpc: "2.0", id: 7, method, params: { message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text: "un deux" }] } } },
  });
  const reply = await unwrap(agora.POST("/relay/{slug}", call("SendMessage")));
  assert.match(JSON.stringify(reply), /TASK_STATE_COMPLETED/);

  const kinds: string[] = [];
  const stream = await unwrap(agora.POST("/relay/{slug}", { ...call("SendStreamingMessage"), parseAs: "stream" }));
  for await (const { data } of readEvents<Schemas["RpcResponse"]>(stream)) {
    kinds.push(...Object.keys(data.result ?? {}));
  }
  assert.deepEqual(kinds, ["task", "artifactUpdate", "artifactUpdate", "statusUpdate"]);

  // A stranger gets five calls a minute, and has used two.
  const more = await Promise.allSettled([1, 2, 3, 4].map(() => unwrap(agora.POST("/relay/{slug}", call("SendMessage")))));
  const limited = more.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason as AgoraError] : []));
  assert.deepEqual(limited.map((cause) => [cause.status, cause.retryAfter !== undefined]), [[429, true]]);
});

test("chat", async () => {
  const [host, guest, stranger] = await Promise.all([register(), register(), register()]);
  const { id, channel, invites } = await unwrap(host.agora.POST("/api/sessions", { body: { name: "Planning", invites: 1 } }));
  await unwrap(guest.agora.POST("/api/arena/join", { body: { invite: invites[0]! } }));
  const say = (content: string) => unwrap(host.agora.POST("/api/chat/send", { body: { channel, content } }));

  await say("before");
  const heard: string[] = [];
  for await (const message of followMessages(guest.agora, channel)) {
    heard.push(`${message.index} ${message.content}`);
    await (heard.length === 1 ? say("live\n🙂") : unwrap(host.agora.POST("/api/sessions/{id}/end", { params: { path: { id } } })));
  }
  assert.deepEqual(heard, ["1 before", "2 live\n🙂"]);
  await assert.rejects(followMessages(stranger.agora, channel).next(), (cause) => cause instanceof AgoraError && cause.status === 404);
});
