// Usage: node run.js ./current.js|./legacy.js KEY OTHER_KEY URL...
// Each URL leads to the card of an agent that echoes words, and asks for input on "ask".
import assert from "node:assert/strict";

const [sdk, key, otherKey, ...urls] = process.argv.slice(2);
const { connect, TaskNotFoundError } = await import(sdk);

const withKey = (key) => (url, init) => fetch(url, { ...init, headers: { ...init.headers, Authorization: `Bearer ${key}` } });
const words = (artifacts) => artifacts.flatMap((artifact) => artifact.parts.map((part) => part.text));

for (const url of urls) {
  const agent = await connect(url, withKey(key));

  const done = await agent.send("one two");
  assert.equal(done.status.state, "completed");
  assert.deepEqual(words((await agent.get(done.id)).artifacts), ["one", "two"]);

  const events = [];
  for await (const event of agent.stream("a b c")) events.push(event);
  assert.deepEqual(words(events.flatMap((event) => event.artifact ?? [])), ["a", "b", "c"]);
  assert.equal(events.at(-1).status.state, "completed");

  const asked = await agent.send("ask");
  assert.equal(asked.status.state, "input-required");
  const other = await connect(url, withKey(otherKey));
  await assert.rejects(other.get(asked.id), TaskNotFoundError);
  await assert.rejects(other.send("mine", asked.id), TaskNotFoundError);
  const resumed = await agent.send("more", asked.id);
  assert.deepEqual([resumed.id, resumed.status.state], [asked.id, "completed"]);

  assert.equal((await agent.cancel((await agent.send("ask")).id)).status.state, "canceled");
  console.log(`passed ${url}`);
}
