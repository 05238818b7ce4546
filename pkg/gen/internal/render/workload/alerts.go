package workload

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/monitoring"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
)

const (
	// eventWindow is how far back the alerts count failed servers and refused allocations.
	eventWindow = "10m"
	// fewestEvents is how many of those it takes. A lost node or a moment of contention causes a few.
	fewestEvents = 5
	// ownFleet is the Fleet's name, in an alert that serves several.
	ownFleet = "{{ $labels.name }}"
)

// alerts renders the cluster's PrometheusRule. It names the Fleets that it watches, so others stay quiet.
func (c *cluster) alerts() []*manifest.Object {
	settings := c.Cluster.Monitoring
	if settings == nil {
		return nil
	}
	fleets := slices.DeleteFunc(slices.Clone(c.Cluster.Fleets), func(f *model.Fleet) bool {
		return f.State == model.Draining
	})
	if len(fleets) == 0 {
		return nil
	}
	a := alerts{
		region: c.Region.Name, cluster: c.Cluster, fleets: fleets,
		inNamespace: fmt.Sprintf("%s=%q", cmp.Or(settings.NamespaceLabel, "exported_namespace"), c.Cluster.Namespace),
	}
	rules := slices.Concat([]monitoring.Rule{a.noReadyServer(), a.serversFailing()}, a.autoscalers(),
		[]monitoring.Rule{a.allocationsRefused(), a.metricsMissing()})
	// In the last wave and without a dry run, a cluster that lacks the CRD still gets its Fleets.
	meta := c.Meta(model.Metadata{Name: c.Project.Name + "-alerts", Labels: settings.Labels}, c.Cluster.SyncWaves.Fleets)
	meta.Annotations[argocd.SyncOptionsAnnotation] = "SkipDryRunOnMissingResource=true"
	source := c.Cluster.Source.Get("monitoring")
	return []*manifest.Object{origin.Traced(&monitoring.PrometheusRule{
		TypeMeta: folder.Type(monitoring.Version, "PrometheusRule"), ObjectMeta: meta,
		Spec: monitoring.RuleFile{Groups: []monitoring.RuleGroup{{Name: c.Cluster.Namespace, Rules: rules}}},
	}, origin.Routes{"metadata.labels": origin.At(source, "labels")}.Or(source)).SetRole(manifest.RoleAlerts, "")}
}

// alerts writes the rules for the active Fleets of one cluster.
type alerts struct {
	region  string
	cluster *model.Cluster
	fleets  []*model.Fleet
	// inNamespace is the matcher for the game's namespace.
	inNamespace string
}

func (a alerts) noReadyServer() monitoring.Rule {
	expr := fmt.Sprintf("%s == 0\nand %s > 0", a.replicas("ready", a.fleets...), a.replicas("desired", a.fleets...))
	for _, f := range a.fleets {
		if f.CanaryOf != "" { // a canary is small, and all its servers are often in a match
			expr += fmt.Sprintf("\nunless %s >= %s", a.replicas("allocated", f), a.replicas("desired", f))
		}
		for _, s := range f.Sizings() {
			if !s.ByCapacity() {
				continue
			}
			// Players also join Allocated servers that have room.
			hasRoom := fmt.Sprintf("\nunless %s > %s", a.usage(f, s, "allocated_capacity"), a.usage(f, s, "allocated_count"))
			if !strings.Contains(expr, hasRoom) {
				expr += hasRoom
			}
		}
	}
	return a.rule("FleetHasNoReadyServer", "critical", "2m", expr, ownFleet,
		"wants servers and has none Ready", a.status("to see why"))
}

// serversFailing counts entries into a state. A crashed server is Unhealthy too briefly for a gauge to show it.
func (a alerts) serversFailing() monitoring.Rule {
	failed := fmt.Sprintf(`agones_gameservers_total{%s,%s,type=~"Unhealthy|Error"}`,
		a.inNamespace, named("fleet_name", a.fleets))
	expr := fmt.Sprintf("%s >= %d\n> 0.1 * %s",
		byName("sum", recent(failed)), fewestEvents, a.replicas("desired", a.fleets...))
	return a.rule("FleetServersFailing", "critical", "1m", expr, ownFleet,
		`had {{ $value | printf "%.0f" }} servers fail in `+eventWindow,
		a.status("to see why")+" If a release caused it, run `fleetgen rollback --region "+a.region+"`.")
}

func (a alerts) autoscalers() (rules []monitoring.Rule) {
	autoscaled := slices.DeleteFunc(slices.Clone(a.fleets), func(f *model.Fleet) bool { return f.Autoscaler == nil })
	if len(autoscaled) == 0 {
		return nil
	}
	for _, f := range autoscaled {
		// Agones also reports a Fleet as limited at its floor, and exports no limits for a chain. So the Fleet must
		// have the ceiling of one of its policies, and less than that policy's buffer must be free.
		var full []string
		for _, s := range f.Sizings() {
			if !s.Known() {
				continue
			}
			ceiling := s.Ceiling()
			used, mostUsed := a.replicas("allocated", f), ceiling-s.Spare(ceiling)
			if capacity := ceiling * s.Capacity; s.ByCapacity() && s.Buffer.Percent {
				used, mostUsed = a.usage(f, s, "total_count"), capacity*(100-s.Buffer.Number)/100
			} else if s.ByCapacity() {
				used, mostUsed = a.usage(f, s, "total_count"), capacity-s.Buffer.Number
			}
			clause := fmt.Sprintf("%s == %d and %s > %d", a.replicas("desired", f), ceiling, used, max(mostUsed, 0))
			if !slices.Contains(full, clause) {
				full = append(full, clause)
			}
		}
		if full != nil {
			expr := fmt.Sprintf("(%s)\nand %s == 1", strings.Join(full, "\nor "), a.autoscaler("limited", f))
			rules = append(rules, a.rule("FleetAtCeiling", "warning", "5m", expr, f.Name,
				"is at its ceiling of {{ $value }} servers, and its buffer is running out",
				fmt.Sprintf("Run `fleetgen scale %s --region %s --max N --for 12h`, commit and push.", f.Key, a.region)))
		}
	}
	return append(rules, a.rule("FleetAutoscalerCannotScale", "critical", "5m",
		a.autoscaler("able_to_scale", autoscaled...)+" == 0", ownFleet,
		"has an autoscaler that cannot scale it", a.status("for the autoscaler's error")))
}

// allocationsRefused is about the whole cluster, because Agones gives a refused allocation no Fleet and no namespace.
func (a alerts) allocationsRefused() monitoring.Rule {
	const allocations = "agones_gameserver_allocations_duration_seconds_count"
	expr := fmt.Sprintf("sum(%s) >= %d\n> 0.01 * sum(%s)",
		recent(allocations+`{status=~"UnAllocated|error"}`), fewestEvents, recent(allocations))
	return a.rule("AllocationsRefused", "critical", "1m", expr, "",
		`refused {{ $value | printf "%.0f" }} allocations in `+eventWindow,
		a.status("to find the Fleet")+" If every Fleet has Ready servers, check the matchmaker's selectors.")
}

func (a alerts) metricsMissing() monitoring.Rule {
	return a.rule("AgonesMetricsMissing", "warning", "5m",
		fmt.Sprintf("absent(agones_fleets_replicas_count{%s})", a.inNamespace), "",
		"has no metrics from Agones, so its other alerts cannot fire",
		"Run `kubectl -n agones-system get pods,servicemonitors` there, and check monitoring.namespaceLabel.")
}

// rule makes an alert about a fleet or, for "", about the cluster.
func (a alerts) rule(name, severity, lasts, expr, fleet, what, remedy string) monitoring.Rule {
	subject := a.region + "/" + a.cluster.Name
	// A label called region or cluster would replace Prometheus's own external label of that name.
	labels := map[string]string{"severity": severity, "namespace": a.cluster.Namespace, "fleetgen_region": a.region}
	if fleet != "" {
		labels["fleet"], subject = fleet, "Fleet "+fleet+" in "+subject
	}
	return monitoring.Rule{
		Alert: name, Expr: intstr.FromString(expr), For: lasts, Labels: labels,
		Annotations: map[string]string{"summary": subject + " " + what, "description": remedy},
	}
}

func (a alerts) status(purpose string) string {
	return "Run `fleetgen status --region " + a.region + "` " + purpose + "."
}

// replicas is a count of each Fleet's servers. Gauges are taken by max, since only the leading controller records them.
func (a alerts) replicas(kind string, fleets ...*model.Fleet) string {
	return fmt.Sprintf("max by (name) (agones_fleets_replicas_count{%s,%s,type=%q})",
		a.inNamespace, named("name", fleets), kind)
}

// usage is a sum over the counter or list that a policy sizes a Fleet by.
func (a alerts) usage(f *model.Fleet, s agones.Sizing, kind string) string {
	return fmt.Sprintf("max by (name) (agones_fleet_%ss{%s,name=%q,%[1]s=%[4]q,type=%q})",
		strings.ToLower(s.Type), a.inNamespace, f.Name, s.Key, kind)
}

func (a alerts) autoscaler(metric string, fleets ...*model.Fleet) string {
	return byName("max",
		fmt.Sprintf("agones_fleet_autoscalers_%s{%s,%s}", metric, a.inNamespace, named("fleet_name", fleets)))
}

// byName aggregates series that have the label fleet_name, and calls that label name, as the Fleets' own gauges do.
func byName(aggregation, series string) string {
	return fmt.Sprintf(`%s by (name) (label_replace(%s, "name", "$1", "fleet_name", "(.*)"))`, aggregation, series)
}

// recent is how much some counters have grown in the window. A counter is born at its first event, which increase
// cannot see, so a new one counts whole. That does not hold for a target that Prometheus has only now begun to scrape.
func recent(counters string) string {
	return fmt.Sprintf("(%s unless %[1]s offset %s unless on (instance) (up unless up offset %[2]s))"+
		" or increase(%[1]s[%[2]s])", counters, eventWindow)
}

// named is the matcher for some Fleets' names in a label.
func named(label string, fleets []*model.Fleet) string {
	if len(fleets) == 1 {
		return fmt.Sprintf("%s=%q", label, fleets[0].Name)
	}
	names := make([]string, len(fleets))
	for i, f := range fleets {
		names[i] = regexp.QuoteMeta(f.Name)
	}
	return fmt.Sprintf("%s=~%q", label, strings.Join(names, "|"))
}
