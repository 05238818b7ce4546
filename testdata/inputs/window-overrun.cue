// expect: pass
// why: without syncOverrun, a window that closes strands a release halfway
// has: syncOverrun: true

package regions

regions: eu: syncWindows: [{kind: "deny", schedule: "0 17 * * 5", duration: "7h", syncOverrun: true}]
