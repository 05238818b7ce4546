package regions

fleets: game: {eviction: safe: "OnUpgrade", pod: nodeSelector: "karpenter.sh/nodepool": "games"}
