package: agora
output: ../../clients/go/client.gen.go
generate:
  models: true
  client: true
additional-imports:
  - {package: uuid}
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  type-mapping: {string: {formats: {uuid: {type: uuid.UUID}}}}
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  skip-prune: true
  skip-response-body-getters: true
  overlay: {path: codegen/client.overlay.yaml}
  struct-tags:
    tags:
      # omitzero alone, so that an empty list is sent and an unset one is not.
      - {name: json, template: '{{.FieldName}}{{if or .OmitEmpty .OmitZero}},omitzero{{end}}'}
  client-type-name: RawClient
  response-type-suffix: Reply
