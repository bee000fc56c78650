version: "2"
sql:
  - engine: postgresql
    schema: migrations
    queries: queries
    gen:
      go:
        package: db
        out: gen/db
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        emit_empty_slices: true
        query_parameter_limit: 2
        initialisms: [id, url, ip]
        overrides:
          - {db_type: uuid, go_type: {import: uuid, type: UUID}}
          - {db_type: uuid, nullable: true, go_type: {import: uuid, type: UUID, pointer: true}}
          - {db_type: timestamptz, go_type: time.Time}
          - {db_type: timestamptz, nullable: true, go_type: {import: time, type: Time, pointer: true}}
          - {db_type: pg_catalog.timestamptz, go_type: time.Time}
          - {db_type: pg_catalog.timestamptz, nullable: true, go_type: {import: time, type: Time, pointer: true}}
          - {db_type: pg_catalog.interval, go_type: time.Duration}
          - {db_type: interval, go_type: time.Duration}
          - {db_type: pg_catalog.int4, go_type: int}
          - {db_type: int, go_type: int}
          - {db_type: integer, go_type: int}
          - {column: agents.skills, go_type: {import: github.com/agora/agora/gen/api, type: Skill, slice: true}}
          - {column: agents.payment_schemes, go_type: {import: github.com/agora/agora/gen/api, type: PaymentScheme, slice: true}}
          - {column: agents.health_status, go_type: github.com/agora/agora/gen/api.HealthStatus}
          - {column: connections.status, go_type: github.com/agora/agora/gen/api.ConnectionStatus}
          - {column: calls.trust_level, go_type: github.com/agora/agora/gen/api.TrustLevel}
          - {column: inbox_tasks.state, go_type: github.com/agora/agora/gen/api.TaskState}
