package regions

// then
regions: eu: fleets: game: replicas: 3
