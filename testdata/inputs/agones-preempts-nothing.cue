// expect: pass
// has: createPriorityClass: false
// why: the chart's own class outranks every game server

package regions

project: installAgones: {}
