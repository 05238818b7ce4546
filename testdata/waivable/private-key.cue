package regions

fleets: game: env: KEY: "-----BEGIN PRIVATE KEY-----\nmade-up\n-----END PRIVATE KEY-----"
