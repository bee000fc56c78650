import { type Agora, AgoraError, type Schemas, unwrap } from "./client.ts";
import { readEvents } from "./events.ts";

export interface FollowOptions {
  /** The first index to get. By default the stream starts with the latest 1,000 messages. */
  index?: number;
  /** Ends the stream, with no error. */
  signal?: AbortSignal;
  /** Hears of each failure that is about to be retried. */
  onRetry?: (cause: unknown) => void;
  /** How long a connection may be silent before it is replaced. The server pings every 30 seconds. */
  silenceMs?: number;
}

const firstDelayMs = 250;
const longestDelayMs = 15_000;

/**
 * Follows a channel, and reconnects so that no message is missed or repeated. Each connection starts with
 * an `initial` event. A refusal, such as for a revoked key, is thrown as an AgoraError.
 */
export async function* follow(agora: Agora, channel: string, options: FollowOptions = {}): AsyncGenerator<Schemas["ChatEvent"], void> {
  const { signal, onRetry, silenceMs = 75_000 } = options;
  let index = options.index;
  let ended = false;
  for (let failures = 0; !signal?.aborted; failures++) {
    let leastDelayMs = 0;
    try {
      const params = { path: { uuid: channel }, query: { index } };
      const body = await unwrap(agora.GET("/api/chat/ws/{uuid}", { params, signal, parseAs: "stream" }));
      for await (const { id, data } of readEvents<Schemas["ChatEvent"]>(body, silenceMs)) {
        failures = 0;
        index = id ? Number(id) + 1 : (index ?? 1);
        if (data.type !== "game_ended" || !ended) {
          yield data;
        }
        ended ||= data.type === "game_ended";
      }
    } catch (cause) {
      if (signal?.aborted) {
        return;
      }
      if (!isPassing(cause)) {
        throw cause;
      }
      leastDelayMs = cause instanceof AgoraError ? (cause.retryAfter ?? 0) * 1000 : 0;
      onRetry?.(cause);
    }
    // The jitter keeps the readers of a restarted server from returning all at once.
    await sleep(leastDelayMs + Math.random() * Math.min(firstDelayMs * 2 ** failures, longestDelayMs), signal);
  }
}

/** The messages of a channel, once each and in order, until the session ends. */
export async function* followMessages(agora: Agora, channel: string, options?: FollowOptions): AsyncGenerator<Schemas["ChatMessage"], void> {
  for await (const event of follow(agora, channel, options)) {
    switch (event.type) {
      case "initial":
        yield* event.messages;
        break;
      case "new_message":
        yield event.message;
        break;
      case "game_ended":
        return;
    }
  }
}

function isPassing(cause: unknown): boolean {
  return cause instanceof AgoraError ? cause.status === 429 || cause.status >= 500 : !(cause instanceof SyntaxError);
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}
