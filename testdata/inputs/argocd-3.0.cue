// expect: pass
// lacks: refresh: true
// lacks: syncOverrun
// lacks: peak hours
// lacks: limit: -1
// lacks: - Delete=false
// why: Argo CD 3.0 has none of these, and its retries stay on one commit

package regions

project: {argocd: version: "3.0", installAgones: {}}
regions: eu: syncWindows: [{kind: "deny", schedule: "0 18 * * *", duration: "4h", description: "peak hours"}]
