package regions

fleets: duel: extends: "game"
// then
