package regions

fleets: game: ports: admin: {containerPort: 8080, protocol: "TCP"}
