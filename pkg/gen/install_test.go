package gen_test

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

func expandedSet(t *testing.T, out *gen.Output, name string) (*argocd.ApplicationSet, []argocd.Application) {
	t.Helper()
	for _, o := range out.Argo {
		if set, ok := o.Typed.(*argocd.ApplicationSet); ok && o.Name == name {
			apps, err := appset.Expand(set)
			if err != nil {
				t.Fatal(err)
			}
			return set, apps
		}
	}
	return nil, nil
}

func TestAgonesIsInstalledOncePerServer(t *testing.T) {
	if set, _ := expandedSet(t, gentest.BuildExample(t, ""), "agones-arena"); set != nil {
		t.Error("Agones is installed by default")
	}
	out := gentest.BuildExample(t, `project: installAgones: values: agones: {
		ping: install: false, allocator: annotations: note: "{{ .server }}",
	}
regions: staging: installAgones: enabled: false
regions: second: {timeZone: "UTC", clusters: main: server: "https://eu-west.k8s.example.com/"}
regions: "us-east": clusters: blue: {
	versions: agones: "v1.58"
	featureGates: {WasmAutoscaler: true, PlayerTracking: false}
	portRanges: {default: {minPort: 7100, maxPort: 7900}, voice: {minPort: 9000, maxPort: 9100}}
	installAgones: values: agones: ping: null
}`)
	_, apps := expandedSet(t, out, "agones-arena")
	var installed []string
	for _, app := range apps {
		installed = append(installed, app.Name+" "+app.Spec.Source.TargetRevision)
		if policy := app.Spec.SyncPolicy; policy.Automated.Prune || len(app.Finalizers) > 0 ||
			!app.Spec.HasSyncOption(argocd.ServerSideApply) || !app.Spec.HasSyncOption(argocd.RespectIgnoreDifferences) {
			t.Errorf("%s syncs with %+v", app.Name, policy)
		}
	}
	if want := []string{"agones-arena-eu-west-main 1.59.0", "agones-arena-us-east-blue 1.58.0",
		"agones-arena-us-east-green 1.59.0"}; !slices.Equal(installed, want) {
		t.Fatalf("installed: %q", installed)
	}
	if got := apps[1].Spec.Source.Helm.Values; got != `agones:
  cloudProduct: generic
  featureGates: PlayerTracking=false&WasmAutoscaler=true
  crds:
    cleanupOnDelete: false
  allocator:
    annotations:
      note: '{{ .server }}'
    resources:
      requests:
        cpu: 100m
  createPriorityClass: false
  priorityClassName: ""
  controller:
    resources:
      requests:
        cpu: 200m
  extensions:
    resources:
      requests:
        cpu: 100m
  ping:
    resources:
      requests:
        cpu: 10m
gameservers:
  namespaces: []
  minPort: 7100
  maxPort: 7900
  additionalPortRanges:
    voice:
    - 9000
    - 9100
` {
		t.Errorf("values:\n%s", got)
	}
	_, games := expandedSet(t, out, "arena")
	if retry := games[0].Spec.SyncPolicy.Retry; retry.Limit != 8 || retry.Refresh {
		t.Errorf("games give up before the CRDs exist, or retry on a commit that has had no trial: %+v", retry)
	}
}

func TestOlderArgoCDGetsNoNamesInItsWhitelists(t *testing.T) {
	for version, want := range map[string]bool{"3.2": false, "3.3": true} {
		out := gentest.BuildExample(t, `project: {installAgones: {}, argocd: version: "`+version+`"}`)
		for _, o := range out.Argo {
			if named := o.Node.Has("spec", "clusterResourceWhitelist", "0", "name"); o.Kind == "AppProject" && named != want {
				t.Errorf("for Argo CD %s, %s has %s", version, o, o.Node.Get("spec", "clusterResourceWhitelist").JSON())
			}
		}
	}
}
