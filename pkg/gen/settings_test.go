package gen_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/casbin/casbin/v2"
	casbinmodel "github.com/casbin/casbin/v2/model"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

func readSettings(t *testing.T, out *gen.Output, name string, into any) {
	t.Helper()
	i := slices.IndexFunc(out.Files, func(f manifest.File) bool { return f.Path == "argocd-settings/"+name })
	if err := yaml.UnmarshalStrict(out.Files[i].Data, into); err != nil {
		t.Fatal(err)
	}
}

// settingsPatch fails if the patch holds anything but data, which would make it a manifest.
func settingsPatch(t *testing.T, out *gen.Output, configMap string) map[string]string {
	t.Helper()
	var patch struct{ Data map[string]string }
	readSettings(t, out, configMap+".patch.yaml", &patch)
	return patch.Data
}

func TestHelmValuesRepeatThePatches(t *testing.T) {
	out := gentest.BuildExample(t, `project: argocd: syncTimeout: "2h"`)
	var values struct{ Configs map[string]map[string]string }
	readSettings(t, out, "helm-values.yaml", &values)
	for key, configMap := range map[string]string{"cm": "argocd-cm", "rbac": "argocd-rbac-cm",
		"params": "argocd-cmd-params-cm"} {
		if patch := settingsPatch(t, out, configMap); len(patch) == 0 || !maps.Equal(patch, values.Configs[key]) {
			t.Errorf("configs.%s is %v, and the patch %v", key, values.Configs[key], patch)
		}
	}
}

// argoEnforcer loads a policy as Argo CD does: line by line as CSV, with globs that cross slashes.
func argoEnforcer(t *testing.T, policy string) *casbin.Enforcer {
	t.Helper()
	model := casbinmodel.NewModel()
	model.AddDef("r", "r", "who, resource, verb, target")
	model.AddDef("p", "p", "who, resource, verb, target, eft")
	model.AddDef("g", "g", "_, _")
	model.AddDef("e", "e", "some(where (p.eft == allow)) && !some(where (p.eft == deny))")
	model.AddDef("m", "m",
		"g(r.who, p.who) && fits(p.resource, r.resource) && fits(p.verb, r.verb) && fits(p.target, r.target)")
	enforcer, err := casbin.NewEnforcer(model)
	if err != nil {
		t.Fatal(err)
	}
	enforcer.AddFunction("fits", func(args ...any) (any, error) {
		return argocd.Match(args[0].(string), args[1].(string)), nil
	})
	reader := csv.NewReader(strings.NewReader(policy))
	reader.Comment, reader.TrimLeadingSpace, reader.FieldsPerRecord = '#', true, -1
	lines, err := reader.ReadAll()
	for _, fields := range lines {
		switch {
		case err != nil:
		case fields[0] == "p" && len(fields) == 6:
			_, err = enforcer.AddPolicy(fields[1:])
		case fields[0] == "g" && len(fields) == 3:
			_, err = enforcer.AddGroupingPolicy(fields[1:])
		default:
			err = fmt.Errorf("malformed line %q", fields)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return enforcer
}

func TestPolicyConfinesGroupsToTheirRegions(t *testing.T) {
	// The name of this region's project is a prefix of another's.
	out := gentest.BuildExample(t, `regions: eu: {clusters: main: server: "https://eu.example.com", timeZone: "UTC", `+
		`operators: ["my-org:EU Ops #1", "arena-us-oncall"]}`)
	enforcer := argoEnforcer(t, settingsPatch(t, out, "argocd-rbac-cm")["policy.arena.csv"])
	for group, own := range map[string][]string{
		"my-org:EU Ops #1": {"arena-eu"}, "arena-eu-oncall": {"arena-eu-west"},
		"arena-us-oncall": {"arena-eu", "arena-us-east"}, "strangers": nil,
	} {
		for _, project := range []string{"arena-eu", "arena-eu-west", "arena-us-east", "arena-staging", "agones-arena",
			"default"} {
			for request, granted := range map[string]bool{
				"applications get /app": true, "applications sync /app": true, "logs get /app": true, "projects get ": true,
				"applications delete /app": false, "applications update /app": false, "applications override /app": false,
				"applications delete/agones.dev/Fleet/ns/ranked /app": false, "exec create /app": false, "projects update ": false,
			} {
				parts := strings.Split(request, " ")
				got, err := enforcer.Enforce(group, parts[0], parts[1], project+parts[2])
				if want := granted && slices.Contains(own, project); got != want || err != nil {
					t.Errorf("%s, %s in %s: %t, %v", group, request, project, got, err)
				}
			}
		}
	}
}

func TestOnlySyncTimeoutSetsTheSyncTimeout(t *testing.T) {
	for input, want := range map[string]string{
		"":                                     "",
		`fleets: ranked: trialDeadline: "20m"`: "",
		`fleets: ranked: drain: grace: "1h"`:   "",
		"project: installAgones: {}":           "",
		`project: argocd: syncTimeout: "2h"`:   "7200",
	} {
		params := settingsPatch(t, gentest.BuildExample(t, input), "argocd-cmd-params-cm")
		if got := params["controller.sync.timeout.seconds"]; got != want || params == nil {
			t.Errorf("%s: the timeout is %q, want %q", input, got, want)
		}
	}
}
