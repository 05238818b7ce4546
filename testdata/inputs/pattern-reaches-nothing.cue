// expect: error
// why: the pattern reaches no inherited fleet
// has: allFleets

package regions

regions: eu: fleets: [string]: env: REGION: "eu"
