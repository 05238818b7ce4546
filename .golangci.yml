version: "2"

run:
  build-tags: [integration, controllers, containers]
  timeout: 20m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    lll:
      line-length: 120
    depguard:
      # docs/architecture.md describes the levels. Imports point only downwards.
      rules:
        library:
          files: ["**/pkg/**"]
          deny:
            - {pkg: fleetgen/cmd, desc: only the command line prints and parses flags}
        below-the-commands:
          files:
            - "**/pkg/gen/*.go"
            - "**/pkg/gen/{internal,diag,diff,layout}/**"
            - "!**/pkg/gen/internal/testing/**"
            - "!$test"
          deny:
            - {pkg: fleetgen/pkg/gen/capacity, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/cleanup, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/explain, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/history, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/hook, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/importer, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/onboard, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/move, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/plan, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/promote, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/retire, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/rollback, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/scale, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/ship, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/simulate, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/status, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/validate, desc: only the command line and other commands import a command}
            - {pkg: fleetgen/pkg/gen/verify, desc: only the command line and other commands import a command}
        stages-and-leaves:
          files: ["**/pkg/gen/{internal,diag,diff,layout}/**", "!**/pkg/gen/internal/testing/**", "!$test"]
          deny:
            - {pkg: fleetgen/pkg/gen$, desc: data flows one way}
            - {pkg: fleetgen/pkg/gen/internal/input/load$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/input/resolve$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/input/configs$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/input/policy$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/render$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/deployed/guard$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/deployed/outdir$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/source$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/input/scaffold$, desc: only pkg/gen and the commands import a stage}
            - {pkg: fleetgen/pkg/gen/internal/input/edit$, desc: only pkg/gen and the commands import a stage}
        check-and-its-rule-books:
          files: ["**/pkg/gen/{internal,diag,diff,layout}/**", "!**/pkg/gen/internal/{check,testing}/**", "!$test"]
          deny:
            - {pkg: fleetgen/pkg/gen/internal/check, desc: only pkg/gen and the commands import a stage}
        parts-of-render:
          files: ["**/pkg/**", "!**/pkg/gen/internal/render/**"]
          deny:
            - {pkg: fleetgen/pkg/gen/internal/render/, desc: only render imports its parts}
        hook:
          files: ["**/pkg/gen/hook/**", "!$test"]
          deny:
            - {pkg: cuelang.org/go, desc: hooks run in the cluster and read no input}
