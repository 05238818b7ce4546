// expect: warning
// why: a release at night leaves no Ready server for one boot time
// has: [small-pool]

package regions

fleets: game: autoscaler: schedules: night: {cron: "0 1 * * *", duration: "6h", buffer: {bufferSize: 1, maxReplicas: 20}}
