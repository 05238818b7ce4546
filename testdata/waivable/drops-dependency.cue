package regions

fleets: game: env: KEY: secretKeyRef: {name: "tickets", key: "key"}
secrets: tickets: external: {store: "vault", keys: key: key: "tickets"}
// then
fleets: game: env: KEY: secretKeyRef: {name: "tickets", key: "key"}
