// Package render turns the model into Kubernetes objects and the files of out/. It does no I/O.
package render

import (
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Renderer renders one project.
type Renderer struct {
	Project *model.Project
	// ClusterScoped says whether a custom kind has no namespace, where the project's CRDs tell. It may be nil.
	ClusterScoped func(schema.GroupKind) (scoped, known bool)
}

// Folder is one cluster's objects, as a kustomization holds them.
type Folder struct {
	Cluster *model.Cluster
	// Objects is what Kustomize builds from the folder, including the base.
	Objects  []*manifest.Object
	Findings diag.Findings

	groups []group
	// counted lists the autoscaled workloads that have replicas too, which is only the size that they start with.
	counted []*manifest.Object
}

// group is the objects of one file.
type group struct {
	file    string
	objects []*manifest.Object
}

// cluster renders one Folder.
type cluster struct {
	*Folder
	Renderer
	order
	region *model.Region
}

// Render renders everything that runs on one cluster.
func (r Renderer) Render(region *model.Region, c *model.Cluster) *Folder {
	out := &cluster{Folder: &Folder{Cluster: c}, Renderer: r, order: r.orderOf(c), region: region}
	if !c.ChartOwnsSDKAccount {
		out.Objects = sdkAccess(c.Namespace, c.SyncWaves.Access)
	}
	for _, s := range c.Secrets {
		out.add("secret-"+s.Key+".yaml", out.secret(s))
	}
	for _, config := range c.Configs {
		out.add("config-"+config.Key+".yaml", out.config(config))
	}
	out.add("objects.yaml", out.objects()...)
	out.add("allocation-policies.yaml", out.allocationPolicies()...)
	for _, s := range c.Services {
		out.add("service-"+s.Key+".yaml", out.service(s)...)
	}
	out.noteWaits(out.Objects)
	fleets := make(map[*model.Fleet]*agones.Fleet, len(c.Fleets))
	for _, f := range c.Fleets {
		objects := out.fleet(f)
		fleets[f], _ = objects[0].Typed.(*agones.Fleet)
		out.add("fleet-"+f.Key+".yaml", objects...)
	}
	out.release(fleets)
	out.checkSyncTimeout()
	out.checkInstall()
	out.add("alerts.yaml", out.alerts()...)
	out.protectObjects()
	out.checkDrains()
	return out.Folder
}

func (c *cluster) add(file string, objects ...*manifest.Object) {
	if len(objects) > 0 {
		c.groups = append(c.groups, group{file, objects})
		c.Objects = append(c.Objects, objects...)
	}
}

// meta is an object's metadata in the cluster's namespace and the given wave.
func (c *cluster) meta(m model.Metadata, wave int) metav1.ObjectMeta {
	annotations := make(map[string]string, len(m.Annotations)+3)
	maps.Copy(annotations, m.Annotations)
	annotations[argocd.WaveAnnotation] = strconv.Itoa(wave)
	return metav1.ObjectMeta{Name: m.Name, Namespace: c.Cluster.Namespace, Labels: m.Labels, Annotations: annotations}
}

func typeMeta(apiVersion, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}

// Rules lists the rules of this stage, which find mistakes that show only in rendered objects.
func Rules() []diag.Rule {
	return []diag.Rule{ruleForeignNamespace, ruleVerify, ruleSyncTimeout, ruleInstall, ruleDrainBlocked}
}

func (c *cluster) report(rule diag.Rule, n *tree.Node, message string) {
	c.advise(rule, n, message, "")
}

// advise reports a finding with its own remedy, in place of the rule's.
func (c *cluster) advise(rule diag.Rule, n *tree.Node, message, remedy string) {
	c.Findings = append(c.Findings, n.Finding(rule, message).WithRemedy(remedy))
}
