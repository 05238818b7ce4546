package gen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

// hookJobs describes the Jobs of eu-west by name.
func hookJobs(t *testing.T, input string) map[string]string {
	t.Helper()
	jobs := map[string]string{}
	for _, o := range gentest.BuildExample(t, input).Targets[0].Objects {
		if job, ok := o.Typed.(*batchv1.Job); ok && !o.IsTrial() {
			pod := job.Spec.Template.Spec
			flags := slices.DeleteFunc(pod.Containers[0].Args[4:], func(flag string) bool {
				return strings.HasPrefix(flag, "--template=")
			})
			jobs[o.Name] = fmt.Sprintf("%s %s within %ds as %s %v",
				o.Annotation(argocd.HookAnnotation), o.Annotation(argocd.WaveAnnotation), *job.Spec.ActiveDeadlineSeconds,
				pod.ServiceAccountName, flags)
		}
	}
	return jobs
}

func TestHookJobs(t *testing.T) {
	for _, c := range []struct{ input, job, want string }{
		{"", "ranked-drain", ""},
		{"", "ranked-verify", "PostSync 0 within 540s as fleetgen-verify [--deadline=300s]"},
		{"verify: enabled: false", "ranked-verify", ""},
		{`verify: {deadline: "1m", minReady: 2, list: {key: "$(A)", minCount: 3}}, lists: "$(A)": {}`, "ranked-verify",
			"PostSync 0 within 300s as fleetgen-verify [--deadline=60s --min-ready=2 --list=$$(A) --list-min-count=3]"},
		{
			`verify: minReady: 2, canary: image: "game:2"`, "ranked-canary-verify",
			"PostSync 0 within 540s as fleetgen-verify [--deadline=300s]",
		},
		{"drain: {}", "ranked-drain", "Sync -1 within 360s as fleetgen-drain [--grace=120s]"},
		{
			`drain: {grace: "1h", force: true}`, "ranked-drain",
			"Sync -1 within 3840s as fleetgen-drain-force [--grace=3600s --force]",
		},
		{"drain: {}, trial: false", "ranked-drain", "PreSync -1 within 360s as fleetgen-drain [--grace=120s]"},
		{
			`drain: {}, ports: game: {portPolicy: "Static", hostPort: 9999}`, "ranked-drain",
			"PreSync -1 within 360s as fleetgen-drain [--grace=120s]",
		},
		{`drain: force: true, state: "draining"`, "ranked-drain", ""},
	} {
		if got := hookJobs(t, `regions: "eu-west": fleets: ranked: {`+c.input+"}")[c.job]; got != c.want {
			t.Errorf("%s: %s is %q, want %q", c.input, c.job, got, c.want)
		}
	}
}

func TestHooksCollectGarbageBeforeTheirMemoryLimit(t *testing.T) {
	checked := 0
	for _, o := range gentest.BuildExample(t, "fleets: ranked: drain: {}").Targets[0].Objects {
		if job, ok := o.Typed.(*batchv1.Job); ok {
			c := job.Spec.Template.Spec.Containers[0]
			i := slices.IndexFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == "GOMEMLIMIT" })
			if i < 0 || c.Resources.Limits.Memory().Cmp(resource.MustParse(strings.TrimSuffix(c.Env[i].Value, "B"))) <= 0 {
				t.Errorf("%s has env %v and limits %v", o.Name, c.Env, c.Resources.Limits)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("no hook was generated")
	}
}

// A drain that got the digest wrong would mark servers on every sync.
func TestHooksKnowTheTemplateAsWrittenAndLeaveItAlone(t *testing.T) {
	plain := gentest.BuildExample(t, "")
	for i, target := range gentest.BuildExample(t, "fleets: [string]: drain: {}").Targets {
		for _, o := range target.Objects {
			if o.Kind != "Fleet" {
				continue
			}
			var fleet agones.Fleet
			if err := yaml.UnmarshalStrict(o.Node.YAML(), &fleet); err != nil {
				t.Fatal(err)
			}
			named := func(objects []*manifest.Object, name string) string {
				return string(objects[slices.IndexFunc(objects, func(o *manifest.Object) bool {
					return o.String() == name
				})].Node.YAML())
			}
			if job := named(target.Objects, "Job/"+o.Name+"-drain"); !strings.Contains(job,
				"--template="+fleet.Spec.Template.Digest()) {
				t.Errorf("%s %s: another digest in\n%s", target.Application, o, job)
			}
			_, spec, _ := strings.Cut(string(o.Node.YAML()), "\nspec:")
			if !strings.HasSuffix(named(plain.Targets[i].Objects, o.String()), "\nspec:"+spec) {
				t.Errorf("%s: hooks changed %s", target.Application, o)
			}
		}
	}
}
