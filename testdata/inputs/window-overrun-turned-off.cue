// expect: pass
// why: the user wants syncs to stop when the window closes
// lacks: syncOverrun

package regions

regions: eu: syncWindows: [{kind: "allow", schedule: "0 9 * * *", duration: "8h", syncOverrun: false}]
