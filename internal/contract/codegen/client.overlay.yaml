overlay: 1.0.0
info: {title: Go types for the client, version: 1.0.0}
actions:
  - description: A nullable field is a pointer; other optional fields are plain values.
    target: $.components.schemas..[?(@.nullable == true)]
    update: {x-go-type-skip-optional-pointer: false}
  - description: An optional parameter is a pointer, or the client would send its zero value.
    target: $..parameters[?(@.in == 'query' || @.in == 'header')]
    update: {x-go-type-skip-optional-pointer: false}
  - description: The contract as YAML stays bytes, so that importing the client brings no YAML parser.
    target: $.paths['/openapi.yaml'].get.responses['200'].content
    remove: true
