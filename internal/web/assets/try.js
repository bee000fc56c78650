// The try-it panel of a profile. The visitor's key goes only to this site's relay, and is kept nowhere.
import { read, sendCall, taskCall } from "./a2a.js";
import { find } from "./dom.js";

const form = find("#try", HTMLFormElement);
const send = find("#try-send", HTMLButtonElement);
const again = find("#try-again", HTMLButtonElement);
const state = find("#try-state", HTMLElement);
const { relay = "", version = "", tenant = "" } = form.dataset;

/** @type {Partial<ReturnType<typeof read>>} */
let last = {};

/** @type {(name: string, words: string) => void} */
const show = (name, words) => void (find(`#try-${name}`, HTMLElement).textContent = words);

/** @param {import("./a2a.js").Call} call */
async function relayCall({ method, params }) {
  const key = find("#try-key", HTMLInputElement).value.trim();
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json", ...(version === "1.0" && { "A2A-Version": version }) };
  const call = { jsonrpc: "2.0", id: 1, method, params: { ...params, tenant: tenant || undefined } };
  const started = performance.now();
  const response = await fetch(relay, { method: "POST", headers, credentials: "omit", body: JSON.stringify(call) });
  const body = await response.text();
  const left = response.headers.get("X-RateLimit-Remaining");
  show("facts", [`HTTP ${response.status}`, `${Math.round(performance.now() - started)} ms`, left && `calls left: ${left}`].filter(Boolean).join(" · "));
  show("raw", body);
  const reply = JSON.parse(body);
  show("raw", JSON.stringify(reply, null, 2));
  return read(reply);
}

/** @param {import("./a2a.js").Call} call */
async function run(call) {
  send.disabled = again.disabled = true;
  find("#try-result", HTMLElement).hidden = false;
  for (const name of ["facts", "text", "raw"]) show(name, "");
  state.className = "badge";
  show("state", "waiting");
  const outcome = await relayCall(call).catch((error) => ({ state: "error", text: `The call gave no A2A reply. ${error}` }));
  // A refused call leaves the task as it was, so it can be tried again.
  if (outcome.state !== "error") last = outcome;
  state.classList.add(/completed|answered/.test(outcome.state) ? "good" : /error|failed|rejected/.test(outcome.state) ? "bad" : "warn");
  show("state", outcome.state);
  show("text", outcome.text);
  again.hidden = last.state !== "submitted" && last.state !== "working";
  send.textContent = last.state === "input required" ? "Answer" : "Send";
  send.disabled = again.disabled = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const thread = last.state === "input required" ? { taskId: last.taskId, contextId: last.contextId } : {};
  run(sendCall(version, find("#try-message", HTMLTextAreaElement).value, thread));
});
again.addEventListener("click", () => run(taskCall(version, last.taskId ?? "")));
