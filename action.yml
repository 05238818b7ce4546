name: Set up fleetgen
description: >-
  Puts fleetgen on PATH. The version is the one that this action was fetched at, so the action works the same from a
  private copy. It is compiled once for each version, and then comes from the cache.

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find go.mod go.sum cmd pkg schema -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
        echo "go=$(sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' go.mod)" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/fleetgen-bin" >> "$GITHUB_PATH"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/fleetgen-bin
        key: fleetgen-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.source.outputs.go }}
        cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -trimpath -tags kustomize_disable_go_plugin_support \
          -o "$RUNNER_TEMP/fleetgen-bin/" ./cmd/fleetgen
    # It is saved at once, so that a job whose check fails still fills the cache.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/fleetgen-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
