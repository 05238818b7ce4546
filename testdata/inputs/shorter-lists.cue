// expect: error
// has: [install-agones]
// why: the CRD would have a default above its maximum

package regions

project: installAgones: values: gameservers: lists: maxItems: 100
