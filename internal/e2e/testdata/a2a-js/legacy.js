// The JavaScript SDK for A2A 0.3, in the terms that run.js uses.
import { ClientFactory, JsonRpcTransportFactory } from "a2a-sdk-0.3/client";

export { TaskNotFoundError } from "a2a-sdk-0.3/client";

function request(text, taskId) {
  return { message: { kind: "message", messageId: crypto.randomUUID(), role: "user", parts: [{ kind: "text", text }], taskId } };
}

export async function connect(url, fetchImpl) {
  const client = await new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(url);
  return {
    send: (text, taskId) => client.sendMessage(request(text, taskId)),
    get: (id) => client.getTask({ id }),
    cancel: (id) => client.cancelTask({ id }),
    stream: (text) => client.sendMessageStream(request(text)),
  };
}
