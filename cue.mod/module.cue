module: "fleetgen.local"
language: version: "v0.14.0"
