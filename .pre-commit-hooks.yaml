# The hooks always run, because pre-commit matches no files in a commit that only deletes some.
# For a project inside a monorepo, add `args: [-C, path/to/project]`.
- id: fleetgen-generate
  name: fleetgen generate
  description: Regenerates out/. The commit stops if that changes a tracked file.
  entry: fleetgen generate
  language: golang
  always_run: true
  pass_filenames: false
- id: fleetgen-check
  name: fleetgen check
  description: Stops the commit if out/ is not what regions/ generates. Writes nothing.
  entry: fleetgen check
  language: golang
  always_run: true
  pass_filenames: false
