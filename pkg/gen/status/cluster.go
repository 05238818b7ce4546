package status

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// cluster is one cluster, and what out/ wants on it.
type cluster struct {
	manifest.Target
	connection
	fleets   []wantedFleet
	services []wantedService
	// trials lists the names of each fleet's trial Jobs.
	trials map[string][]string
}

func newCluster(target manifest.Target, connection connection) *cluster {
	c := &cluster{Target: target, connection: connection, trials: map[string][]string{}}
	autoscalers, scaled := map[string]*agones.FleetAutoscaler{}, map[string]bool{}
	for _, o := range target.Objects {
		switch {
		case o.Kind == "FleetAutoscaler":
			autoscalers[o.Node.Str("spec", "fleetName")] = decode[agones.FleetAutoscaler](o.Node)
		case o.Kind == "HorizontalPodAutoscaler":
			scaled[o.Node.Str("spec", "scaleTargetRef", "kind")+"/"+o.Node.Str("spec", "scaleTargetRef", "name")] = true
		case o.Kind == "Job" && o.TrialOf() != "":
			c.trials[o.TrialOf()] = append(c.trials[o.TrialOf()], o.Name)
		}
	}
	for _, o := range target.Objects {
		switch {
		case o.Kind == "Fleet" && o.RunsServers() && !o.IsTrial():
			c.fleets = append(c.fleets, wantedFleet{decode[agones.Fleet](o.Node), autoscalers[o.Name]})
		case o.Kind == "Deployment", o.Kind == "Rollout":
			c.services = append(c.services, wantedService{o.Kind, decode[service](o.Node), scaled[o.String()]})
		}
	}
	return c
}

// decode skips what does not fit the type, which `fleetgen validate` reports.
func decode[T any](n *tree.Node) *T {
	value := new(T)
	_ = json.Unmarshal(n.JSON(), value)
	return value
}

func (c *cluster) place() Place { return Place{c.Region, c.Cluster} }

// look reads the cluster once. If it cannot, every workload that out/ wants there is Unreachable.
func (c *cluster) look(ctx context.Context, timeout time.Duration) Report {
	report, unreadable := ask(ctx, c.connection, timeout, c.compare)
	if unreadable != nil {
		unreadable.Place = c.place()
		report = Report{Unreadable: []Unreadable{*unreadable}}
		for _, want := range c.fleets {
			image := gameImage(want.fleet.Spec.Template)
			report.Fleets = append(report.Fleets, Workload{Kind: "Fleet", Name: want.fleet.Name, Image: image})
		}
		for _, want := range c.services {
			report.Services = append(report.Services, Workload{Kind: want.kind, Name: want.Name, Image: want.image()})
		}
	}
	for _, workloads := range [][]Workload{report.Fleets, report.Services} {
		for i := range workloads {
			workloads[i].Place, workloads[i].State = c.place(), cmp.Or(workloads[i].State, Unreachable)
		}
	}
	return report
}

func (c *cluster) compare(ctx context.Context) (Report, error) {
	var report Report
	s, err := c.readSnapshot(ctx)
	if err != nil {
		return report, err
	}
	causes := newCauses(ctx, c, s)
	unwanted := maps.Clone(s.fleets)
	for _, want := range c.fleets {
		w, t := s.judgeFleet(want)
		causes.explain(&w, t)
		report.Fleets = append(report.Fleets, w)
		delete(unwanted, w.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unwanted)) {
		fleet := &unwanted[name].ObjectMeta
		ours := live.Application(schema.GroupKind{Group: agones.Group, Kind: "Fleet"}, fleet) == c.Application
		if ours && fleet.Labels[manifest.TrialLabel] == "" {
			w := s.count(name, agones.GameServerTemplateSpec{}).workload(name)
			w.State, w.Reason, w.Command = Orphan, "out/ no longer has it", "fleetgen cleanup --region "+c.Region
			report.Fleets = append(report.Fleets, w)
		}
	}
	for _, want := range c.services {
		report.Services = append(report.Services, judgeService(want, s.services[want.kind+"/"+want.Name]))
	}
	return report, nil
}
