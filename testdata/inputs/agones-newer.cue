// expect: warning
// has: checked as Agones 1.60
// has: kind: ApplicationSet
// has: restartPolicy: Always

package regions

regions: eu: {
	versions: {agones: "1.63", kubernetes: "1.37"}
	featureGates: SomethingNew: true
}
fleets: game: sidecars: proxy: image: "r.example.com/proxy:1"
