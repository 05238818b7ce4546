package gen

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

var ruleBreaksHold = diag.Rule{
	ID: "breaks-hold", Severity: diag.Error,
	Purpose: "The servers of a held region are replaced only by a command that names the region.",
	Remedy:  "undo the change, or let it through with `fleetgen promote --region REGION --hold REASON`",
}

// BrokenHolds reports each held region whose servers would be replaced. A hold in a record lists a digest of each
// Fleet's template, from the last command that named the region. A Fleet that the hold does not list is compared with
// out/ at a git ref or, for "", on disk.
func (p *Project) BrokenHolds(ctx context.Context, m *model.Project, ref string, severity diag.Severity) (
	diag.Findings, error,
) {
	held := slices.DeleteFunc(slices.Clone(m.Regions), func(r *model.Region) bool { return m.HoldOf(r.Name) == nil })
	deployed := p
	if ref != "" && len(held) > 0 {
		at, done, err := p.OutputAt(ctx, ref)
		if err != nil {
			return nil, err
		}
		defer done()
		deployed = at
	}
	findings := make([]diag.Findings, len(held))
	parallel.Each(len(held), func(i int) {
		region, hold := held[i], m.HoldOf(held[i].Name)
		what := replacedFleet(m, region, hold.Templates, deployed.Root)
		if what == "" && hold.Revision != "" && region.Revision != "" && region.Revision != hold.Revision {
			what = "its revision would change from " + hold.Revision + " to " + region.Revision
		}
		if what == "" {
			return
		}
		f := ruleBreaksHold.At(hold.Source.Pos, "", "region "+region.Name+" is held ("+hold.Reason+"), and "+what)
		f.Severity, f.Regions = severity, []string{region.Name}
		if region.Revision == "" && !region.FollowsInput() {
			f.Remedy += "\nto take a shared edit to the other regions, run `fleetgen promote --wave N` in place of generate"
		}
		findings[i] = diag.Findings{f}
	})
	// One command must name all the regions, since the holds of those that it leaves out would refuse it.
	broken := slices.Concat(findings...)
	var names []string
	for _, f := range broken {
		names = append(names, f.Regions...)
	}
	for i := range broken {
		broken[i].Remedy = strings.Replace(broken[i].Remedy, "REGION", strings.Join(names, ","), 1)
	}
	return broken, nil
}

// replacedFleet names the first fleet of a region whose template differs from the one that its hold lists, or else from
// the one in the out/ below root.
func replacedFleet(m *model.Project, region *model.Region, listed map[string]string, root string) string {
	for _, c := range region.Clusters {
		now := renderedTemplates(m, region, c)
		var deployed map[string]string
		for _, f := range c.Fleets {
			key := TemplateKey(c.Name, "Fleet", f.Name)
			before := listed[key]
			if before == "" {
				if deployed == nil {
					deployed, _ = deployedTemplates(root, region, c)
				}
				before = deployed[key]
			}
			if before != "" && before != now[key] && f.State != model.Draining {
				return "the servers of Fleet " + f.Name + " would be replaced"
			}
		}
	}
	return ""
}

// TemplateKey is how Templates names a Fleet, a Deployment, a Rollout or a ConfigMap.
func TemplateKey(cluster, kind, name string) string { return cluster + "/" + kind + "/" + name }

// Templates returns a digest of the template of each fleet and service of a region, and of each config.
func Templates(m *model.Project, region *model.Region) map[string]string {
	all := map[string]string{}
	for _, c := range region.Clusters {
		maps.Copy(all, renderedTemplates(m, region, c))
	}
	return all
}

func renderedTemplates(m *model.Project, region *model.Region, c *model.Cluster) map[string]string {
	return templatesOf(c, render.Renderer{Project: m}.Render(region, c).Objects)
}

// deployedTemplates reads a cluster's folder in the out/ below root, and reports whether it builds.
func deployedTemplates(root string, region *model.Region, c *model.Cluster) (map[string]string, bool) {
	objects, err := overlay.Build(os.DirFS(filepath.Join(root, layout.Out)), layout.ClusterDir(region.Name, c.Name))
	return templatesOf(c, objects), err == nil
}

func templatesOf(c *model.Cluster, objects []*manifest.Object) map[string]string {
	wanted, digests := map[string]bool{}, map[string]string{}
	for _, f := range c.Fleets {
		wanted["Fleet/"+f.Name] = true
	}
	for _, s := range c.Services {
		wanted[s.Kind+"/"+s.Name] = true
	}
	for _, o := range objects {
		for _, config := range c.Configs {
			if o.Kind == "ConfigMap" && o.Name == config.ObjectName {
				digests[TemplateKey(c.Name, o.Kind, config.Name)] = o.Name
			}
		}
		if !wanted[o.String()] {
			continue
		}
		// Decoding makes the digest independent of the order of fields. Checking the objects reports what does not decode.
		key, template := TemplateKey(c.Name, o.Kind, o.Name), o.Node.Get("spec", "template")
		if o.Kind == "Fleet" {
			var server agones.GameServerTemplateSpec
			tree.Decode(template, &server)
			digests[key] = server.Digest()
		} else {
			var pod corev1.PodTemplateSpec
			tree.Decode(template, &pod)
			sum := sha256.Sum256(tree.Encode(pod).JSON())
			digests[key] = hex.EncodeToString(sum[:8])
		}
	}
	return digests
}
