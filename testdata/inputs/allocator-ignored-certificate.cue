// expect: warning
// has: the chart ignores this
// why: the chart reads clientCAs only where generateTLS is false

package regions

project: installAgones: values: agones: allocator: clientCAs: "matchmaker.crt": "a certificate"
