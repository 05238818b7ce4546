// expect: error
// has: [drain-blocked]
// why: the Fleet would keep its two servers

package regions

regions: eu: state: "draining"
objects: own: {
	apiVersion: "agones.dev/v1"
	kind:       "Fleet"
	spec: replicas: 2
	spec: template: spec: template: spec: containers: [{name: "s", image: "registry.example.com/a:1"}]
}
