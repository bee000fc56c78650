// The JavaScript SDK for A2A 1.0, in the terms that run.js uses.
import { SendMessageRequest, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";

export { TaskNotFoundError } from "@a2a-js/sdk/errors";

const codecs = { task: Task, statusUpdate: TaskStatusUpdateEvent, artifactUpdate: TaskArtifactUpdateEvent };

function plain(kind, value) {
  const event = codecs[kind].toJSON(value);
  if (event.status) event.status.state = event.status.state.replace("TASK_STATE_", "").toLowerCase().replace("_", "-");
  return event;
}

function request(text, taskId) {
  return SendMessageRequest.fromJSON({ message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], taskId } });
}

export async function connect(url, fetchImpl) {
  const client = await new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(url);
  return {
    send: async (text, taskId) => plain("task", await client.sendMessage(request(text, taskId))),
    get: async (id) => plain("task", await client.getTask({ id })),
    cancel: async (id) => plain("task", await client.cancelTask({ id })),
    async *stream(text) {
      for await (const { payload } of client.sendMessageStream(request(text))) yield plain(payload.$case, payload.value);
    },
  };
}
