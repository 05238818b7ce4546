# The build that each region runs, where it differs from the shared definition.
# `fleetgen promote` edits this file.
images:
  staging:
    ranked: registry.example.com/skyforge/server:3.9.0

    matchmaker: registry.example.com/skyforge/matchmaker:6.2.0
