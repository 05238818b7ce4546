# A release needs HOOK_REPO, the repository that its hook image is pushed to, and a login to that registry.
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
      - >-
        {{ if not .IsSnapshot }}-X
        fleetgen/cmd/fleetgen/internal/cli.releasedHookImage={{ .Env.HOOK_REPO }}:{{ .Version }}{{ end }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [LICENSE, README.md, CHANGELOG.md]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

publishers:
  # A publisher runs once for each artifact that it selects, and this one selects only the file of checksums.
  - name: hook-image
    ids: [none]
    checksum: true
    cmd: make hook-image REPO={{ .Env.HOOK_REPO }} TAG={{ .Version }}

changelog:
  disable: true
