// expect: pass
// why: Agones 1.54 supports Kubernetes 1.32 to 1.34

package regions

regions: eu: versions: {agones: "1.54", kubernetes: "1.34"}
