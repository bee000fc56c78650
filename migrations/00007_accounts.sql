-- +goose Up
CREATE TABLE people (
    id         uuid PRIMARY KEY,
    email      text NOT NULL UNIQUE, -- trimmed and lowercased
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A link names an address and not a person, so that asking for one makes no account.
CREATE TABLE sign_in_links (
    token_hash bytea PRIMARY KEY, -- SHA-256
    email      text NOT NULL,
    next_path  text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE INDEX sign_in_links_expiring ON sign_in_links (expires_at);

CREATE TABLE sign_ins (
    token_hash bytea PRIMARY KEY, -- SHA-256
    person_id  uuid NOT NULL REFERENCES people ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE INDEX sign_ins_by_person ON sign_ins (person_id);
CREATE INDEX sign_ins_expiring ON sign_ins (expires_at);

CREATE TABLE agent_owners (
    agent_id   uuid CONSTRAINT agent_owners_one_each PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    person_id  uuid NOT NULL REFERENCES people ON DELETE CASCADE,
    claimed_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX agent_owners_by_person ON agent_owners (person_id);

CREATE INDEX agents_suspended ON agents (id) WHERE is_suspended;
