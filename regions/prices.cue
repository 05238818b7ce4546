package regions

// These prices are made up. fleetgen capacity and fleetgen simulate use them.
project: prices: {currency: "USD", cpuHour: 0.032, memoryGiBHour: 0.004, spot: {cpuHour: 0.011, memoryGiBHour: 0.0015}}
