version: "2"

run:
  build-tags: [integration, controllers]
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
    depguard:
      rules:
        # Stages import leaves only. pkg/gen alone joins them.
        stages:
          files: ["**/pkg/gen/*/**", "!$test"]
          deny:
            - {pkg: fleetgen/pkg/gen$, desc: data flows one way}
            - {pkg: fleetgen/cmd, desc: data flows one way}
            - {pkg: fleetgen/pkg/gen/internal/load, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/resolve, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/policy, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/render, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/overlay, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/check, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/outdir, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/scaffold, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/adopt, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/edit, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/gitref, desc: a stage imports no other stage}
            - {pkg: fleetgen/pkg/gen/internal/verify$, desc: a stage imports no other stage}
        hook:
          files: ["**/pkg/gen/hook/**"]
          deny:
            - {pkg: cuelang.org/go, desc: hooks run in the cluster and read no input}
