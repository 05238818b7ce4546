package regions

regions: eu: fleets: game: replicas: 3
// then
