// expect: pass
// why: Argo CD 3.4 refuses an AppProject with the field
// lacks: syncOverrun

package regions

project: argocd: version: "3.4"
regions: eu: syncWindows: [{kind: "allow", schedule: "0 9 * * *", duration: "8h"}]
