// expect: warning
// has: the chart ignores this
// why: the chart reads clientCAs only where it is given a key too

package regions

project: installAgones: values: agones: allocator: clientCAs: "matchmaker.crt": "a certificate"
