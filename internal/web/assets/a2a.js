// What the try-it panel needs of the three versions of A2A.

/**
 * @typedef {{ text?: string, data?: unknown }} Part
 * @typedef {{ parts?: Part[] }} Content
 * @typedef {Content & { id?: string, contextId?: string, status?: { state?: string, message?: Content }, artifacts?: Content[] }} Outcome
 * @typedef {{ result?: Outcome & { task?: Outcome, message?: Outcome }, error?: string | { message?: string, data?: { hint?: string } }, hint?: string }} Reply
 * @typedef {{ taskId?: string, contextId?: string }} Thread
 * @typedef {{ method: string, params: object }} Call
 */

// crypto.randomUUID is missing on plain HTTP.
const newId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** @type {(version: string, text: string, thread: Thread) => Call} */
export function sendCall(version, text, thread) {
  if (version === "legacy") {
    return { method: "tasks/send", params: { id: thread.taskId ?? newId(), message: { role: "user", parts: [{ type: "text", text }] } } };
  }
  const message = { messageId: newId(), ...thread };
  return version === "0.3"
    ? { method: "message/send", params: { message: { ...message, kind: "message", role: "user", parts: [{ kind: "text", text }] } } }
    : { method: "SendMessage", params: { message: { ...message, role: "ROLE_USER", parts: [{ text }] } } };
}

/** @type {(version: string, id: string) => Call} */
export const taskCall = (version, id) => ({ method: version === "1.0" ? "GetTask" : "tasks/get", params: { id } });

/**
 * The words of a reply, and where its task stands.
 * @param {Reply} reply
 */
export function read({ result, error, hint }) {
  if (error) {
    const reasons = typeof error === "string" ? [error, hint] : [error.message, error.data?.hint];
    return { state: "error", text: reasons.filter(Boolean).join("\n") };
  }
  const outcome = result?.task ?? result?.message ?? result;
  const parts = [outcome, outcome?.status?.message, ...(outcome?.artifacts ?? [])].flatMap((content) => content?.parts ?? []);
  return {
    state: outcome?.status?.state?.replace("TASK_STATE_", "").toLowerCase().replace(/[-_]/g, " ") ?? "answered",
    text: parts.map((part) => part.text ?? JSON.stringify(part.data, null, 2) ?? "(a file)").join("\n"),
    taskId: outcome?.id,
    contextId: outcome?.contextId,
  };
}
