overlay: 1.0.0
info: {title: Go types for the server, version: 1.0.0}
actions:
  - description: A nullable field is a pointer; other optional fields are plain values.
    target: $.components.schemas..[?(@.nullable == true)]
    update: {x-go-type-skip-optional-pointer: false}
