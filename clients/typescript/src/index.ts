export { type Agora, AgoraError, type AgoraOptions, createAgora, type Schemas, unwrap } from "./client.js";
export { type ReceivedEvent, readEvents } from "./events.js";
export { type FollowOptions, follow, followMessages } from "./follow.js";
export type { components, operations, paths } from "./schema.gen.js";
