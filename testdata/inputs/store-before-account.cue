// expect: pass
// has: argocd.argoproj.io/sync-wave: "-22"
// why: the account that a store logs in with syncs before the store

package regions

project: skipKinds: ["SecretStore"]
objects: "secret-reader": {apiVersion: "v1", kind: "ServiceAccount"}
objects: vault: {
	apiVersion: "external-secrets.io/v1"
	kind:       "SecretStore"
	spec: provider: vault: {
		server: "https://vault.example.com"
		auth: kubernetes: {mountPath: "kubernetes", role: "games", serviceAccountRef: name: "secret-reader"}
	}
}
secrets: db: external: {store: "vault", storeKind: "SecretStore", keys: dsn: key: "games/db"}
