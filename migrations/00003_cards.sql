-- +goose Up
-- What the relay needs is in the agent's own row, which it has cached.
ALTER TABLE agents
    ADD COLUMN protocol_versions  text[] NOT NULL DEFAULT '{}', -- best first; empty while unknown
    ADD COLUMN url_v03            text, -- where A2A 0.3 is served, if not at url
    ADD COLUMN tenant             text NOT NULL DEFAULT '',
    ADD COLUMN tenant_v03         text NOT NULL DEFAULT '',
    ADD COLUMN card_url           text,
    ADD COLUMN card_etag          text NOT NULL DEFAULT '',
    ADD COLUMN card_digest        bytea, -- SHA-256 of the last good card
    ADD COLUMN card_error         text NOT NULL DEFAULT '',
    ADD COLUMN card_details       json, -- not jsonb, which refuses some JSON that an extension's params can hold
    ADD COLUMN edited_fields      text[] NOT NULL DEFAULT '{}', -- set by the owner, so a refresh leaves them alone
    ADD COLUMN outbound_header    text,
    ADD COLUMN outbound_origin    text,
    ADD COLUMN outbound_secret    bytea, -- sealed for this agent and that origin
    ADD COLUMN health_misses      integer NOT NULL DEFAULT 0,
    ADD COLUMN versions_probed_at timestamptz,
    ADD CONSTRAINT agents_credential_whole CHECK (num_nulls(outbound_header, outbound_origin, outbound_secret) IN (0, 3));

CREATE INDEX agents_to_probe ON agents (id) WHERE url IS NOT NULL AND NOT is_suspended;
CREATE INDEX agents_with_live_inbox ON agents (id) WHERE url IS NULL AND health_status = 'online';
