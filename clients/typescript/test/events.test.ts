import assert from "node:assert/strict";
import { test } from "node:test";
import { AgoraError, createAgora, follow, readEvents } from "../src/index.ts";

/** Sends text a byte at a time, and then ends or stays silent. */
function trickle(text: string, then: "end" | "silence" = "end"): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start(controller) {
      new TextEncoder().encode(text).forEach((byte) => controller.enqueue(Uint8Array.of(byte)));
      if (then === "end") {
        controller.close();
      }
    },
  });
}

test("events survive any split, and one that is cut short is dropped", async () => {
  const events = [];
  for await (const event of readEvents(trickle(': ping\r\n\r\nid: 7\r\ndata: ["é",\r\ndata: "🙂"]\r\n\r\ndata: {"cut'))) {
    events.push(event);
  }
  assert.deepEqual(events, [{ id: "7", data: ["é", "🙂"] }]);
});

test("follow outlasts silence and outages, ends a game once, and stops at a refusal", async () => {
  const end = 'data: {"type":"game_ended"}\n\n';
  const replies = [
    new Response(trickle('data: {"type":"initial"}\n\n', "silence")),
    new Response("Bad Gateway", { status: 502 }),
    new Response(trickle(`id: 4\ndata: {"type":"initial"}\n\n${end}`)),
    new Response(trickle(end)),
    Response.json({ error: "Unauthorized", code: "invalid_credential" }, { status: 401 }),
  ];
  const asked: string[] = [];
  const agora = createAgora({
    baseUrl: "http://127.0.0.1",
    fetch: async (request) => replies[asked.push(new URL(request.url).search) - 1]!,
  });
  const types: string[] = [];
  await assert.rejects(
    async () => {
      for await (const event of follow(agora, "channel", { silenceMs: 50 })) {
        types.push(event.type);
      }
    },
    (cause) => cause instanceof AgoraError && cause.problem?.code === "invalid_credential",
  );
  assert.deepEqual(types, ["initial", "initial", "game_ended"]);
  assert.deepEqual(asked, ["", "?index=1", "?index=1", "?index=5", "?index=5"]);
});
