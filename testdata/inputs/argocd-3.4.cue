// expect: pass
// has: refresh: true
// has: peak hours
// has: - Delete=false
// lacks: syncOverrun
// why: only syncOverrun is newer than Argo CD 3.4

package regions

project: {argocd: version: "3.4", installAgones: {}}
regions: eu: syncWindows: [{kind: "deny", schedule: "0 18 * * *", duration: "4h", description: "peak hours"}]
