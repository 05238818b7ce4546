package regions

regions: eu: versions: {agones: "1.59", kubernetes: "1.36"}
