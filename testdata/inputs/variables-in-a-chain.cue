// expect: pass
// order: FIRST C B A ESCAPED LAST
// why: each variable moves just in front of its first use, and $$(LAST) is no use

package regions

fleets: game: env: {FIRST: "1", A: "$(B)$(FIRST)", ESCAPED: "$$(LAST)", B: "$(C)", LAST: "1", C: "$(C):1"}
