export { type Agora, AgoraError, type AgoraOptions, createAgora, type Schemas, unwrap } from "./client.ts";
export { type ReceivedEvent, readEvents } from "./events.ts";
export { type FollowOptions, follow, followMessages } from "./follow.ts";
export type { components, operations, paths } from "./schema.gen.ts";
