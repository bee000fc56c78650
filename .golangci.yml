version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    revive:
      rules:
        - {name: context-as-argument, arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]}
        - {name: error-naming}
        - {name: indent-error-flow}
        - {name: package-comments}
        - {name: unused-parameter}
        - {name: var-naming}
  exclusions:
    generated: strict
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
