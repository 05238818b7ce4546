package adopt

import (
	"maps"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// settings returns the region without its workloads.
func (d *Draft) settings() *tree.Node {
	s, region := d.source, newMap()
	put(region, text(s.Server), "clusters", s.Cluster, "server")
	if s.Application != nil {
		put(region, text(s.Application.Name), "clusters", s.Cluster, "application")
	}
	put(region, text(s.Namespace), "namespace")
	// As with region add, a new region gets builds last.
	if wave := d.project.Model.LastWave(); wave > 0 {
		put(region, tree.Encode(wave), "wave")
	}
	if access := d.waves().Access; access != d.project.Model.SyncWaves.Access {
		put(region, tree.Encode(access), "syncWaves", "access")
	}
	facts := tree.Encode(s.Platform)
	move(region, facts, facts.Keys()...)
	for name, ports := range d.guessedRanges() {
		put(region, tree.Encode(ports), "portRanges", name)
	}
	slices.SortFunc(region.Get("portRanges").Children(), byKey)

	put(region, nonEmpty(tree.Encode(s.clusterKinds)), "appProject", "clusterResourceWhitelist")

	if slices.ContainsFunc(s.images(), func(image string) bool { return d.project.Model.Mirrors.Apply(image) != image }) {
		put(region, null(), "mirrors")
	}
	put(region, boolean(false), "trial")
	if d.project.Model.HookImage != "" {
		put(region, boolean(false), "allFleets", "verify", "enabled")
	}
	put(region, d.sync(), "argocd")
	put(region, boolean(s.sdkAccount == nil), "chartOwnsSdkAccount")
	put(region, text("unmanaged"), "podSecurity")
	if d.project.Model.InstallAgones != nil {
		put(region, boolean(false), "installAgones", "enabled")
	}
	return region
}

// waves returns the project's sync waves. An SDK account that fleetgen generated earlier keeps the wave that it has.
func (d *Draft) waves() model.SyncWaves {
	waves := d.project.Model.SyncWaves
	for _, o := range d.source.sdkAccount {
		if wave, err := strconv.Atoi(o.Annotation(argocd.WaveAnnotation)); err == nil {
			waves.Access = wave
		}
	}
	return waves
}

// guessedRanges makes up numbers for the port ranges that the Fleets name and nobody has described. The numbers
// reach no cluster.
func (d *Draft) guessedRanges() map[string]manifest.PortRange {
	known, guessed := map[string]manifest.PortRange{}, map[string]manifest.PortRange{}
	maps.Copy(known, d.project.Model.PortRanges)
	maps.Copy(known, d.source.Platform.PortRanges)
	next := int32(0)
	for _, r := range known {
		next = max(next, r.MaxPort)
	}
	for _, o := range d.source.Objects {
		each(o.Node, tree.ParsePath("spec.template.spec.ports.*.range"), func(name *tree.Node) {
			if _, ok := known[name.Text]; !ok && name.Text != "" && is(o, kindFleet) {
				known[name.Text] = manifest.PortRange{MinPort: next + 1, MaxPort: next + 1000}
				guessed[name.Text], next = known[name.Text], next+1000
			}
		})
	}
	return guessed
}

// sync turns pruning off, and keeps how the old Application applied and compared.
func (d *Draft) sync() *tree.Node {
	var options []string
	rules := newList()
	if app := d.source.Application; app != nil {
		for _, option := range app.Node.Get("spec", "syncPolicy", "syncOptions").Children() {
			if option.Text != argocd.CreateNamespace && !isDestructive(option.Text) {
				options = append(options, option.Text)
			}
		}
		for _, rule := range app.Node.Get("spec", "ignoreDifferences").Children() {
			rules.Add(rule.Clone())
		}
	}
	for _, o := range d.scaledFromOutside() {
		rules.Add(tree.Encode(argocd.ResourceIgnoreDifferences{
			Group: o.GroupKind().Group, Kind: o.Kind, Name: o.Name, JSONPointers: []string{"/spec/replicas"},
		}))
		if !slices.Contains(options, argocd.RespectIgnoreDifferences) {
			options = append(options, argocd.RespectIgnoreDifferences)
		}
	}
	sync := newMap()
	put(sync, boolean(false), "prune")
	if app := d.source.Application; app != nil && app.Node.Str("spec", "syncPolicy", "automated", "selfHeal") != "true" {
		put(sync, boolean(false), "selfHeal")
	}
	put(sync, nonEmpty(tree.Encode(options)), "syncOptions")
	put(sync, nonEmpty(rules), "ignoreDifferences")
	return sync
}

// scaledFromOutside lists what has replicas, and an autoscaler among the plain objects.
// fleetgen does not see such an autoscaler, so each sync would reset the count.
func (d *Draft) scaledFromOutside() []*manifest.Object {
	var scaled []*manifest.Object
	plain := d.in(objects)
	for _, e := range d.entries {
		o := e.from[0]
		if o.Node.Has("spec", "replicas") && !e.want.Has("autoscaler") &&
			slices.ContainsFunc(plain, func(other *entry) bool { return scales(other.want.Get("spec"), o) }) {
			scaled = append(scaled, o)
		}
	}
	return scaled
}

// regionFile writes the region's own file.
func (d *Draft) regionFile() manifest.File {
	region, own := d.region.Clone(), d.own.Clone()
	put(region, d.commonNodeSelector(own), "nodeSelector")
	slices.SortStableFunc(region.Kids, func(a, b *tree.Node) int { return settingRank(a.Key) - settingRank(b.Key) })
	move(region, own, fleets, services, secretsKey, configs, objects)

	w := newWriter()
	w.comments = map[*tree.Node]string{
		region.Get("trial"): "New behaviour starts off. Remove these lines one at a time, once the region syncs.\n" +
			"The trial starts one server of a new build before its Fleet is touched.",
		region.Get("allFleets"): "The check ends each sync by looking for Ready servers of the new build.",
		region.Get("argocd"):    "Pruning would delete whatever the old Application had and was not imported.",
		region.Get("chartOwnsSdkAccount"): "Without this, fleetgen manages the SDK account, " +
			"its binding and the disruption budget.",
		region.Get("mirrors"):     "The project's mirrors would rename these images, which replaces servers.",
		region.Get("podSecurity"): "Without this, fleetgen sets the namespace's Pod Security label.",
	}
	if d.source.sdkAccount != nil {
		w.comments[region.Get("chartOwnsSdkAccount")] = "The SDK account was fleetgen's already."
	}
	for name := range d.guessedRanges() {
		w.comments[region.Get("portRanges", name)] = "A placeholder: " +
			"copy the numbers from the Agones chart's gameservers.additionalPortRanges."
	}
	for _, collection := range append(collections(), configs, "trial") {
		w.apart[region.Get(collection)] = true
	}
	w.declare("", region, "regions", d.source.Region)
	return w.file(d.source.Region)
}

// settingRank keeps the switches for new behaviour together, after the facts.
func settingRank(key string) int {
	return slices.Index([]string{"trial", "allFleets", "argocd", "chartOwnsSdkAccount", "podSecurity", "installAgones"},
		key)
}

// commonNodeSelector takes out of the region's fleets a nodeSelector that all of them give, and returns it.
func (d *Draft) commonNodeSelector(own *tree.Node) *tree.Node {
	all := d.in(fleets)
	if len(all) < 2 {
		return nil
	}
	of := func(e *entry) tree.Path { return tree.Path{fleets, e.key, "pod", "nodeSelector"} }
	common := own.Get(of(all[0])...)
	if !isMap(common) || slices.ContainsFunc(all, func(e *entry) bool { return !tree.Equal(own.Get(of(e)...), common) }) {
		return nil
	}
	for _, e := range all {
		take(own, of(e)...)
		trim(own, fleets, e.key, "pod")
	}
	return common
}
