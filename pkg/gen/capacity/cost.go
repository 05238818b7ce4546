package capacity

import (
	"cmp"
	"math"
	"slices"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
)

// HourlyCost is what the requests of one of a Fleet's servers cost for an hour, if the cluster has prices.
func HourlyCost(c *model.Cluster, fleet *agones.Fleet) (cost float64, currency string, priced bool) {
	spot := slices.ContainsFunc(c.Fleets, func(f *model.Fleet) bool { return f.Name == fleet.Name && f.Spot })
	rates, priced := ratesOf(c.Prices, spot)
	if !priced {
		return 0, "", false
	}
	server, _ := perServer(&fleet.Spec.Template.Spec, c.Chart.SDKResources())
	return hourly(server, rates), c.Prices.Currency, true
}

// ratesOf picks the rates for spot or for on-demand nodes. A spot rate that is not given is the on-demand one.
func ratesOf(prices *model.Prices, spot bool) (rates model.Rates, priced bool) {
	if prices == nil {
		return rates, false
	}
	rates = prices.Rates
	if spot {
		rates.CPUHour = cmp.Or(prices.Spot.CPUHour, rates.CPUHour)
		rates.MemoryGiBHour = cmp.Or(prices.Spot.MemoryGiBHour, rates.MemoryGiBHour)
	}
	return rates, rates != model.Rates{}
}

func hourly(u Usage, rates model.Rates) float64 {
	free := new(0.0)
	perCore, perGiB := *cmp.Or(rates.CPUHour, free), *cmp.Or(rates.MemoryGiBHour, free)
	return float64(u.MilliCPU)/1000*perCore + float64(u.MemoryBytes)/(1<<30)*perGiB
}

func cents(amount float64) float64 { return math.Round(amount*100) / 100 }
