package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	prom "github.com/prometheus/common/model"

	"fleetgen/pkg/gen/internal/model"
)

// placeLabels returns the labels that tell one cluster's Fleet from another's. Agones sets none for the cluster, so
// region and cluster are there only if the studio's Prometheus adds them. The chart's ServiceMonitor renames namespace.
func (all *studio) placeLabels() string {
	labels := []string{"namespace", "exported_namespace", "region", "cluster"}
	for _, region := range all.project.Regions {
		for _, c := range region.Clusters {
			if label := namespaceLabel(c); !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
	}
	return strings.Join(labels, ", ")
}

func namespaceLabel(c *model.Cluster) string {
	return cmp.Or(cmp.Or(c.Monitoring, &model.Monitoring{}).NamespaceLabel, "exported_namespace")
}

const (
	// mostPoints stays under the 11,000 points that Prometheus returns for one series.
	mostPoints   = 10_800
	queryTimeout = 2 * time.Minute
	// longestHarmlessGap is too short to hide a day's peak.
	longestHarmlessGap = 30 * time.Minute
)

// recording is what Prometheus has for one site.
type recording struct {
	// series has the demand of each cluster, by its labels.
	series map[string][]point
	// starved counts the samples in which no server was Ready.
	starved int
	// seconds and count are the time that servers spent in each state, and how many servers left that state.
	seconds, count map[string]float64
}

// prometheus is one server.
type prometheus struct {
	promv1.API
	// region is the one region that the server is asked about, or "".
	region string
	all    *studio
	span   promv1.Range
	found  map[*site]*recording
}

// readHistory takes each fleet's demand, boot time and match length from Agones's metrics.
func readHistory(ctx context.Context, all *studio, options Options) (*demand, error) {
	if len(options.Prometheus) == 0 {
		return nil, errors.New("--demand needs the name of a file")
	}
	if options.Since < time.Minute || options.Since > longestSpan {
		return nil, errors.New("--since must be from 1m to 92d")
	}
	step := (options.Since/mostPoints + 15*time.Second).Truncate(15 * time.Second)
	end := options.Now.Truncate(time.Second)
	span, found := promv1.Range{Start: end.Add(-options.Since), End: end, Step: step}, map[*site]*recording{}
	for i, argument := range options.Prometheus {
		region, address, named := strings.Cut(argument, "=")
		if !named || strings.Contains(region, "/") {
			region, address = "", argument
		} else if all.project.Region(region) == nil {
			return nil, fmt.Errorf("--prometheus: there is no region %q", region)
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return nil, errors.New("--prometheus: write URL or REGION=URL, such as http://localhost:9090")
		}
		client, err := api.NewClient(api.Config{Address: address})
		if err == nil && slices.Index(options.Prometheus, argument) == i {
			err = (&prometheus{promv1.NewAPI(client), region, all, span, found}).read(ctx, i)
		}
		if err != nil {
			return nil, fmt.Errorf("--prometheus %s: %w", parsed.Redacted(), err)
		}
	}
	d := &demand{times: timeStyle{zone: options.Zone}, start: end.UTC()}
	for _, s := range all.sites {
		r := found[s]
		if r == nil || len(r.series) == 0 {
			if len(s.pools) > 0 {
				d.unrecorded = append(d.unrecorded, s.region.Name+" "+s.fleet)
			}
			continue
		}
		if len(r.series) > len(s.places) {
			return nil, fmt.Errorf("--prometheus: %d clusters report %s for %s, which has %d; "+
				"give each series a region label with the name of its region", len(r.series), s.fleet, s.region.Name, len(s.places))
		}
		h := r.history(s, step)
		d.curves = append(d.curves, &curve{region: s.region.Name, fleet: s.fleet, history: h})
		first, last := time.Unix(h.points[0].at, 0).UTC(), time.Unix(h.points[len(h.points)-1].at, 0).UTC()
		d.start = slices.MinFunc([]time.Time{d.start, first}, time.Time.Compare)
		d.end = slices.MaxFunc([]time.Time{d.end, last}, time.Time.Compare)
	}
	if len(d.curves) == 0 {
		return nil, fmt.Errorf("--prometheus: in the last %s, agones_fleets_replicas_count has no series with the name "+
			"and namespace of any of the project's Fleets; check that Prometheus scrapes Agones's controller",
			prom.Duration(options.Since))
	}
	return d, nil
}

// read asks about one Fleet's name at a time, which keeps each answer small. The number tells servers apart.
func (p *prometheus) read(ctx context.Context, number int) error {
	asked, placeLabels := map[string]bool{}, p.all.placeLabels()
	for _, s := range p.all.sites {
		for _, place := range s.places {
			query := demandQuery(place, s.key, placeLabels)
			if asked[query] || p.region != "" && p.region != s.region.Name {
				continue
			}
			asked[query] = true
			err := p.each(ctx, query, p.span, func(to *site, series *prom.SampleStream) {
				// Regions may count one fleet in different ways, and each takes only the answer to its own query.
				if points := pointsOf(series); len(points) > 1 && slices.ContainsFunc(to.places, func(other *poolSpec) bool {
					return demandQuery(other, to.key, placeLabels) == query
				}) {
					p.found[to].series[fmt.Sprint(number, series.Metric)] = points
				}
			})
			if err != nil {
				return err
			}
		}
	}
	whole := prom.Duration(p.span.End.Sub(p.span.Start))
	inStates := func(suffix string) string {
		return fmt.Sprintf(`sum by (fleet_name, type, %s) (increase(agones_gameserver_state_duration_%s[%s]))`,
			placeLabels, suffix, whole)
	}
	now := promv1.Range{Start: p.span.End, End: p.span.End, Step: p.span.Step}
	starved := fmt.Sprintf(`max by (name, %s) (min_over_time(agones_fleets_replicas_count{type="ready"}[%s])) == 0`,
		placeLabels, prom.Duration(p.span.Step))
	if err := p.each(ctx, starved, p.span, func(to *site, series *prom.SampleStream) {
		p.found[to].starved = max(p.found[to].starved, len(series.Values))
	}); err != nil {
		return err
	}
	if err := p.each(ctx, inStates("sum"), now, func(to *site, series *prom.SampleStream) {
		p.found[to].seconds[string(series.Metric["type"])] += float64(series.Values[0].Value)
	}); err != nil {
		return err
	}
	return p.each(ctx, inStates("count"), now, func(to *site, series *prom.SampleStream) {
		p.found[to].count[string(series.Metric["type"])] += float64(series.Values[0].Value)
	})
}

// demandQuery asks what was in use on a Fleet. Only the leading controller records, so max picks its series.
func demandQuery(place *poolSpec, key, placeLabels string) string {
	gauge := func(metric, selector string) string {
		return fmt.Sprintf(`max by (name, %s) (agones_%s{name=%q, %s})`, placeLabels, metric, place.Name, selector)
	}
	i := slices.IndexFunc(place.policies, func(p *policy) bool { return p.ByCapacity() })
	if key == "" {
		return gauge("fleets_replicas_count", `type="allocated"`)
	}
	kind := "counter"
	if _, isList := place.Spec.Template.Spec.Lists[key]; i >= 0 && place.policies[i].Type == "List" || i < 0 && isList {
		kind = "list"
	}
	query := gauge("fleet_"+kind+"s", fmt.Sprintf(`type="total_count", %s=%q`, kind, key))
	if place.taken > 0 { // What every server starts with is not demand.
		query += fmt.Sprintf(" - %d * %s", place.taken, gauge("fleets_replicas_count", `type="total"`))
	}
	return query
}

func pointsOf(series *prom.SampleStream) []point {
	var points []point
	for _, sample := range series.Values {
		if value := float64(sample.Value); !math.IsNaN(value) {
			points = append(points, point{at: sample.Timestamp.Unix(), value: min(max(value, 0), largestDemand)})
		}
	}
	return points
}

// each runs a query, and calls visit for each series that belongs to one of the project's fleets.
func (p *prometheus) each(
	ctx context.Context, query string, span promv1.Range, visit func(*site, *prom.SampleStream),
) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	answer, warnings, err := p.QueryRange(ctx, query, span)
	if err != nil {
		return err
	} else if len(warnings) > 0 && !strings.HasPrefix(warnings[0], "PromQL") {
		return fmt.Errorf("the answer is incomplete: %s", warnings[0])
	}
	matrix, _ := answer.(prom.Matrix)
	for _, series := range matrix {
		sites := p.sitesOf(series.Metric)
		if len(sites) > 1 {
			return fmt.Errorf("nothing says whether the series of %s is from %s or %s; give each region's server as "+
				"--prometheus REGION=URL, or have Prometheus add a region label",
				sites[0].fleet, sites[0].region.Name, sites[1].region.Name)
		}
		if len(sites) == 1 && len(series.Values) > 0 {
			p.found[sites[0]] = cmp.Or(p.found[sites[0]], &recording{
				series: map[string][]point{}, seconds: map[string]float64{}, count: map[string]float64{},
			})
			visit(sites[0], series)
		}
	}
	return nil
}

// sitesOf returns the sites that a series could be from.
func (p *prometheus) sitesOf(labels prom.Metric) []*site {
	name, cluster := string(cmp.Or(labels["name"], labels["fleet_name"])), string(labels["cluster"])
	var possible, named []*site
	labelled := cmp.Or(p.all.project.Region(string(labels["region"])), p.all.project.Region(cluster))
	for _, region := range p.all.project.Regions {
		s := p.all.named[[2]string{region.Name, name}]
		if s == nil || labelled != nil && labelled != region {
			continue
		}
		for _, place := range s.places {
			c := place.Cluster
			namespace := string(cmp.Or(labels[prom.LabelName(namespaceLabel(c))], labels["namespace"]))
			if place.Name != name || namespace != "" && c.Namespace != namespace {
				continue
			}
			possible = append(possible, s)
			if cluster != "" && slices.Contains([]string{c.Name, region.Name + "-" + c.Name, c.Context}, cluster) {
				named = append(named, s)
			}
		}
	}
	if len(named) > 0 {
		possible = named
	}
	return slices.DeleteFunc(slices.Compact(possible), func(s *site) bool {
		return p.region != "" && s.region.Name != p.region
	})
}

// history adds up a site's clusters. A gap in a series is not zero demand, so a straight line bridges it.
func (r *recording) history(s *site, step time.Duration) history {
	first, last, every := int64(math.MaxInt64), int64(0), int64(step.Seconds())
	var missing time.Duration
	for _, points := range r.series {
		first, last = min(first, points[0].at), max(last, points[len(points)-1].at)
		for i, p := range points[1:] {
			if gap := time.Duration(p.at-points[i].at) * time.Second; gap > longestHarmlessGap {
				missing += gap
			}
		}
	}
	h := history{points: make([]point, (last-first)/every+1)}
	for _, points := range r.series {
		reader := cursor{points: points}
		for i := range h.points {
			h.points[i].at = first + int64(i)*every
			if at := h.points[i].at; at >= points[0].at && at <= points[len(points)-1].at {
				h.points[i].value += float64(reader.demandAt(at))
			}
		}
	}
	mean := func(state string) time.Duration {
		if r.count[state] == 0 {
			return 0
		}
		return time.Duration(r.seconds[state] / r.count[state] * float64(time.Second))
	}
	for _, state := range []string{"PortAllocation", "Creating", "Starting", "Scheduled", "RequestReady"} {
		h.measuredBoot += mean(state)
	}
	h.measuredBoot, h.measuredMatch = h.measuredBoot.Round(time.Second), mean("Allocated").Round(time.Second)
	switch {
	case r.starved > 0:
		h.doubt = fmt.Sprintf("it had no Ready server for about %s", prom.Duration(time.Duration(r.starved)*step))
	case len(r.series) < len(s.pools):
		h.doubt = fmt.Sprintf("only %d of its %d clusters have a series of their own", len(r.series), len(s.pools))
	case missing > time.Duration(last-first)*time.Second/10:
		h.doubt = fmt.Sprintf("%s of its history is missing", prom.Duration(missing.Round(time.Minute)))
	}
	return h
}
