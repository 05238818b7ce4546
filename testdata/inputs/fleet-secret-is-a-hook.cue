// expect: error
// has: [destructive-sync]
// why: each sync would delete the secret that servers read

package regions

secrets: db: {external: {store: "vault", keys: dsn: key: "games/db"}, annotations: "helm.sh/hook": "pre-upgrade"}
fleets: game: env: DSN: secretKeyRef: {name: "db", key: "dsn"}
