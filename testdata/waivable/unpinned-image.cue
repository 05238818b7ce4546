package regions

fleets: game: pod: initContainers: [{name: "fetch", image: "fetch:latest"}]
