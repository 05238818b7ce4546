// expect: error
// has: [pod-refused]
// why: the container is named server, so every pod is refused

package regions

fleets: game: podAnnotations: "container.apparmor.security.beta.kubernetes.io/game": "runtime/default"
