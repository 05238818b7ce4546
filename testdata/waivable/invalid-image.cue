package regions

fleets: game: pod: initContainers: [{name: "fetch", image: "Fetch:1"}]
