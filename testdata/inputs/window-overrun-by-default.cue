// expect: pass
// why: a window that closes must not strand a release, whatever its kind
// has: syncOverrun: true

package regions

regions: eu: syncWindows: [{kind: "allow", schedule: "0 9 * * *", duration: "8h"}]
