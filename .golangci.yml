version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - gochecknoglobals
    - gochecknoinits
    - gochecksumtype
    - gocognit
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The newest protocol deprecates roots, but servers such as server-filesystem need them.
      - path: adapters/mcp/(connect|roots)\.go
        text: the roots feature is deprecated
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [icode]
