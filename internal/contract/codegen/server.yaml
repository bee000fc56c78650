package: api
output: ../../gen/api/api.gen.go
generate:
  models: true
  std-http-server: true
  strict-server: true
  embedded-spec: true
additional-imports:
  - {package: uuid}
  - {package: embed, alias: _}
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  type-mapping: {string: {formats: {uuid: {type: uuid.UUID}}}}
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  skip-prune: true
  skip-response-body-getters: true
  overlay: {path: codegen/server.overlay.yaml}
  struct-tags:
    tags:
      # omitzero alone, so that an empty list is sent and an unset one is not.
      - {name: json, template: '{{.FieldName}}{{if or .OmitEmpty .OmitZero}},omitzero{{end}}'}
  # Their bodies are opaque bytes, so httpapi mounts them by hand, behind the same guard.
  exclude-operation-ids: [callAgent, proxyCall, callDirectory, callMcp]
  user-templates:
    inline.tmpl: |
      // Spec is openapi.yaml as it was written.
      //
      //go:embed openapi.yaml
      var Spec []byte
