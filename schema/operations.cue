package schema

// #Holds gives the reason why each region is on hold, for a hold that is written by hand.
// `promote --hold` keeps its own in the region's record, and `promote --release` lifts both kinds.
#Holds: {[#Name]: #Reason | null}

// #Prices are what `capacity` works out monthly cost from.
#Prices: {
	#Rates

	// For fleets with spot: true. Default: the rates above.
	spot?: #Rates | null
	// Printed beside the cost, such as "USD". Nothing is converted.
	currency?: #Word | null
}

// #Rates are the cost of what a server requests, for one hour.
#Rates: {
	cpuHour?:       #Price | null
	memoryGiBHour?: #Price | null
}

// 0 or more.
#Price: number & >=0 & <=1e12 | error("not a price; write a number, 0 or more, with no quotes and no currency sign")
