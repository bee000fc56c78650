import assert from "node:assert/strict";
import { test } from "node:test";
import { AgoraError } from "../src/index.ts";

test("a called agent cannot speak as Agora", () => {
  const body = { error: "Unauthorized", code: "invalid_credential" };
  const error = new AgoraError(new Response(null, { status: 401, headers: { "X-Agora-Source": "target" } }), body);
  assert.deepEqual([error.fromAgent, error.problem, error.body, error.message], [true, undefined, body, "HTTP 401"]);
});
