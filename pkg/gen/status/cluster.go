package status

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// cluster is one cluster, and what out/ wants on it.
type cluster struct {
	manifest.Target
	*connection
	revision string
	fleets   []wantedFleet
	services []wantedService
	// onTrial holds the fleets that have a trial.
	onTrial map[string]bool
	// partial is true where the workloads that a release leaves alone have been left out.
	partial bool
	// soak is nil unless the cluster's servers are being watched.
	soak *soak
}

// newCluster builds a cluster's folder of out/. It keeps only what is compared, because there may be a thousand.
func newCluster(out fs.FS, target manifest.Target) (*cluster, error) {
	objects, err := overlay.Build(out, target.Dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", layout.FromRoot(target.Dir), err)
	}
	c := &cluster{Target: target, onTrial: map[string]bool{}}
	autoscalers, scaled := map[string]*agones.FleetAutoscaler{}, map[string]bool{}
	for _, o := range objects {
		switch {
		case o.Kind == "FleetAutoscaler":
			autoscalers[o.Node.Str("spec", "fleetName")] = decode[agones.FleetAutoscaler](o.Node)
		case o.Kind == "HorizontalPodAutoscaler":
			scaled[o.Node.Str("spec", "scaleTargetRef", "kind")+"/"+o.Node.Str("spec", "scaleTargetRef", "name")] = true
		case o.Kind == "ConfigMap" && o.IsTrial():
			c.onTrial[strings.Clone(o.Fleet)] = true
		}
	}
	for _, o := range objects {
		switch {
		case o.Kind == "Fleet" && o.RunsServers() && !o.IsTrial(): // An earlier release had trial Fleets.
			c.fleets = append(c.fleets, wantedFleet{decode[agones.Fleet](o.Node), autoscalers[o.Name], needs(o)})
		case o.Kind == "Deployment", o.Kind == "Rollout":
			c.services = append(c.services, wantedService{o.Kind, decode[service](o.Node), scaled[o.String()], needs(o)})
		}
	}
	return c, nil
}

// needs lists the configs and secrets without which an object's pods do not start.
func needs(o *manifest.Object) (resources []manifest.Resource) {
	for _, need := range manifest.Needs(o) {
		required := !need.Optional && !slices.Contains(need.Path, "imagePullSecrets")
		if required && (need.Kind == "ConfigMap" || need.Kind == "Secret") {
			// The name is copied, so that it does not keep its whole file in memory.
			resources = append(resources, manifest.Resource{Kind: need.Kind, Name: strings.Clone(need.Name)})
		}
	}
	return resources
}

// templates maps "Kind/name" to what a release would change of each workload.
func (c *cluster) templates() map[string]string {
	templates := map[string]string{}
	for _, f := range c.fleets {
		templates["Fleet/"+f.fleet.Name] = f.fleet.Spec.Template.Digest()
	}
	for _, s := range c.services {
		templates[s.kind+"/"+s.Name] = s.Spec.Template.String()
	}
	return templates
}

// keepChanged leaves out the workloads that had the same template in each of some earlier out/ folders.
func (c *cluster) keepChanged(earlier []fs.FS) {
	same := c.templates()
	for _, out := range earlier {
		before, err := newCluster(out, c.Target)
		if err != nil {
			return // the cluster had no folder then, so everything has changed
		}
		then := before.templates()
		maps.DeleteFunc(same, func(workload, template string) bool { return then[workload] != template })
	}
	c.partial = true
	c.fleets = slices.DeleteFunc(c.fleets, func(f wantedFleet) bool { return same["Fleet/"+f.fleet.Name] != "" })
	c.services = slices.DeleteFunc(c.services, func(s wantedService) bool { return same[s.kind+"/"+s.Name] != "" })
}

// decode skips what does not fit the type, which `fleetgen validate` reports.
func decode[T any](n *tree.Node) *T {
	value := new(T)
	_ = json.Unmarshal(n.JSON(), value)
	return value
}

func (c *cluster) place() Place { return Place{c.Region, c.Cluster} }

// look reads the cluster once. If it cannot, every workload that out/ wants there is Unreachable.
func (c *cluster) look(ctx context.Context) Report {
	report, unreadable := ask(ctx, c.connection, c.compare)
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
			workloads[i].Revision = c.revision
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
		causes.findFleetTrouble(&w, t, want.needs)
		if c.soak != nil {
			c.soak.fill(&w, t, s.sets[w.Name])
		}
		report.Fleets = append(report.Fleets, w)
		delete(unwanted, w.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unwanted)) {
		fleet := &unwanted[name].ObjectMeta
		ours := live.Application(schema.GroupKind{Group: agones.Group, Kind: "Fleet"}, fleet) == c.Application
		if ours && !c.partial && fleet.Labels[manifest.TrialLabel] == "" {
			w := s.count(name, agones.GameServerTemplateSpec{}).workload(name)
			w.State, w.Reason, w.Command = Orphan, "out/ no longer has it", "fleetgen cleanup --region "+c.Region
			report.Fleets = append(report.Fleets, w)
		}
	}
	for _, want := range c.services {
		w := judgeService(want, s.services[want.kind+"/"+want.Name])
		causes.findServiceTrouble(&w, want)
		report.Services = append(report.Services, w)
	}
	return report, c.soak.broken()
}
