import { createParser, type EventSourceMessage } from "eventsource-parser";

export interface ReceivedEvent<Data> {
  id: string | undefined;
  data: Data;
}

/**
 * Reads Server-Sent Events whose data is JSON, and closes the stream when the caller stops.
 * It throws if nothing, not even a ping, comes for silenceMs.
 */
export async function* readEvents<Data>(
  body: ReadableStream<Uint8Array> | null,
  silenceMs?: number,
): AsyncGenerator<ReceivedEvent<Data>, void> {
  if (!body) {
    return;
  }
  const reader = body.getReader();
  const decoder = new TextDecoder();
  const pending: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => pending.push(event) });
  try {
    for (let chunk; !(chunk = await within(silenceMs, reader.read())).done; ) {
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      for (const { id, data } of pending.splice(0)) {
        yield { id, data: JSON.parse(data) as Data };
      }
    }
  } finally {
    await reader.cancel().catch(() => {}); // a stream that has failed repeats its error here
  }
}

function within<T>(ms: number | undefined, work: Promise<T>): Promise<T> {
  if (ms === undefined) {
    return work;
  }
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`The stream was silent for ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
