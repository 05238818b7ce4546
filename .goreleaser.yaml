version: 2
project_name: fleetgen

builds:
  - main: ./cmd/fleetgen
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # fleetgen runs no Kustomize plugin, and without support for them the linker can drop far more code.
    tags: [kustomize_disable_go_plugin_support]
    ldflags:
      - -s -w -X fleetgen/cmd/fleetgen/internal/cli.release={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [LICENSE, README.md, CHANGELOG.md]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
