// expect: pass
// why: the chart value raises the limit on lists

package regions

project: installAgones: values: gameservers: lists: maxItems: 5000
fleets: game: lists: players: capacity: 2000
