package schema

// #Holds gives, for each region that wave promotions must pass by, the reason.
#Holds: {[#Name]: string | null}

// #Prices are what `capacity` works out monthly cost from.
#Prices: {
	cpuHour?:       number | null
	memoryGiBHour?: number | null
}
