// expect: error
// has: the fleet's trial runs in wave -2, but needs Secret late, which is made only in wave -1

package regions

secrets: late: {syncWave: -1, external: {store: "vault", keys: key: key: "late"}}
fleets: game: env: KEY: secretKeyRef: {name: "late", key: "key"}
