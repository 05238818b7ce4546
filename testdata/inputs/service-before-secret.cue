// expect: error
// has: [sync-order]
// why: the service waits for a secret of a later wave

package regions

secrets: db: external: {store: "vault", keys: dsn: key: "games/db"}
services: mm: {image: "registry.example.com/mm:1.0.0", replicas: 1, syncWave: -30, env: DSN: secretKeyRef: {name: "db", key: "dsn"}}
