import createClient, { type Client, type ClientOptions } from "openapi-fetch";
import type { components, paths } from "./schema.gen.ts";

export type Schemas = components["schemas"];

/** Has a method for each HTTP verb, typed by the contract's paths. */
export type Agora = Client<paths>;

export interface AgoraOptions extends ClientOptions {
  baseUrl: string;
  /** An API key or a session key. Without one, only public operations work. */
  key?: string | undefined;
}

export function createAgora({ key, ...options }: AgoraOptions): Agora {
  const agora = createClient<paths>(options);
  const token = key?.trim();
  if (token) {
    agora.use({ onRequest: ({ request }) => request.headers.set("Authorization", `Bearer ${token}`) });
  }
  return agora;
}

/** A reply that is not a success. */
export class AgoraError extends Error {
  override readonly name = "AgoraError";
  readonly status: number;
  /** Agora's account of the failure. There is none if a proxy or a relayed agent wrote the reply. */
  readonly problem: Schemas["Error"] | undefined;
  /** The agent that was called wrote the reply, and the relay passed it on. */
  readonly fromAgent: boolean;
  /** The reply's JSON, or its text. */
  readonly body: unknown;
  /** The seconds until a repeat can succeed, if the server said. */
  readonly retryAfter: number | undefined;

  constructor(response: Response, body: unknown) {
    const fromAgent = response.headers.get("X-Agora-Source") === "target";
    const problem = !fromAgent && isProblem(body) ? body : undefined;
    super(problem ? [problem.error, problem.hint].filter(Boolean).join(". ") : `HTTP ${response.status}`);
    this.status = response.status;
    this.problem = problem;
    this.fromAgent = fromAgent;
    this.body = body;
    this.retryAfter = Number(response.headers.get("Retry-After")) || undefined;
  }
}

function isProblem(body: unknown): body is Schemas["Error"] {
  return typeof body === "object" && body !== null && "code" in body && "error" in body && typeof body.error === "string";
}

/** Returns the data of a successful call, and throws an AgoraError for any other. */
export async function unwrap<Data>(call: Promise<{ data?: Data; error?: unknown; response: Response }>): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) {
    throw new AgoraError(response, error);
  }
  return data as Data;
}
