// expect: error
// has: [sync-order]
// why: the Job runs before its secret is made, so a new cluster never syncs

package regions

secrets: db: external: {store: "vault", keys: dsn: key: "games/db"}
objects: migrate: {
	apiVersion: "batch/v1"
	kind:       "Job"
	metadata: annotations: "argocd.argoproj.io/hook": "PreSync"
	spec: {activeDeadlineSeconds: 600, template: spec: {
		restartPolicy: "Never"
		containers: [{name: "migrate", image: "registry.example.com/migrate:1.0.0", envFrom: [{secretRef: name: "db"}]}]
	}}
}
