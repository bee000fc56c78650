# The methods of agora.Client, which return a model or an error in place of an HTTP response.
package: agora
output: ../../clients/go/methods.gen.go
generate:
  client: true
additional-imports:
  - {package: uuid}
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  type-mapping: {string: {formats: {uuid: {type: uuid.UUID}}}}
  user-templates:
    client.tmpl: codegen/methods.tmpl
    client-with-responses.tmpl: |
      {{/* client.gen.go has these. An empty template would not replace the built-in one. */}}
      {{""}}
