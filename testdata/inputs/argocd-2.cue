// expect: error
// has: 3.0 or later
// why: the output does not fit Argo CD 2

package regions

project: argocd: version: "2.14"
