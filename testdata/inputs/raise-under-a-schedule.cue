// expect: error
// why: the ceiling is raised to 1000, and falls to 40 every weekend
// has: [schedule-ceiling]

package regions

fleets: game: autoscaler: schedules: weekend: {cron: "0 17 * * 5", duration: "55h", buffer: {bufferSize: 4, minReplicas: 4, maxReplicas: 40}}
regions: eu: fleets: game: autoscaler: buffer: maxReplicas: 1000
