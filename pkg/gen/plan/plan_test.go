package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// planInput is a project with one region and one fleet, to which more is added.
func planInput(more string) string {
	return `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
regions: eu: {timeZone: "UTC", clusters: main: server: *"https://eu.example.com" | string}
fleets: game: {
	image: *"r.example.com/game:1" | string
	ports: game: containerPort: 7777
	resources: requests: {cpu: *"1" | _, memory: *"1Gi" | _}
	counters: rooms: {}
}
` + more + "\n"
}

func planOf(t *testing.T, p *gen.Project) *Result {
	t.Helper()
	plan, err := Run(t.Context(), p, "")
	if err != nil || plan.Findings.HasErrors() {
		t.Fatal(plan, err)
	}
	return plan
}

func TestPlanGrades(t *testing.T) {
	const (
		fixed    = "fleets: game: replicas: 3\n"
		scaled   = "fleets: game: autoscaler: buffer: {bufferSize: 4, maxReplicas: *40 | int}\n"
		newBuild = "fleets: game: image: \"r.example.com/game:2\"\n"
		recreate = "fleets: game: strategy: type: \"Recreate\"\n"
		draining = "fleets: game: state: \"draining\"\n"
		absent   = "fleets: game: state: \"absent\"\n"
		hooks    = "project: hookImage: \"r.example.com/fleetgen:1\"\n"
		service  = "services: mm: {image: *\"r.example.com/mm:1\" | string}\n"
		policy   = "objects: deny: {apiVersion: \"networking.k8s.io/v1\", kind: \"NetworkPolicy\", " +
			"metadata: name: \"deny\", spec: podSelector: {}}\n"
		weekend = "fleets: game: autoscaler: schedules: w: {cron: *\"0 17 * * 5\" | _, duration: *\"2h\" | _, " +
			"buffer: {bufferSize: 4, maxReplicas: 60}}\n"
	)
	game := func(fields string) string { return fixed + "fleets: game: {" + fields + "}\n" }
	refusals := regexp.MustCompile("dropped without draining|hand it over|adding replicas resets")
	trialID := regexp.MustCompile(`-trial-\w+-watch$`)
	for _, tc := range []struct {
		name, before, after string
		// want has "impact Kind/name" for every change, and says is in one of their summaries.
		want, says string
	}{
		// What happens to Allocated and to Ready servers.
		{
			"RollingUpdate", fixed, fixed + newBuild,
			"replaces-servers Fleet/game", "containers.server.image: r.example.com/game:1 → r.example.com/game:2",
		},
		{
			"Recreate", fixed + recreate, fixed + recreate + newBuild,
			"empties-pool Fleet/game", "Recreate removes every Ready server",
		},
		{"scale to 0", fixed, "fleets: game: replicas: 0", "empties-pool Fleet/game", "matches finish"},
		{
			"Fleet deleted", fixed, fixed + absent,
			"ends-matches Fleet/game, none Application/p-eu-main", "dropped without draining",
		},
		{
			"Fleet dropped, with the orphan policy", fixed,
			fixed + absent + `project: argocd: syncOptions: ["PrunePropagationPolicy=orphan"]`,
			"ends-matches Fleet/game, none Application/p-eu-main", "runs on unmanaged",
		},
		{
			"namespace left", fixed, fixed + `regions: eu: namespace: "other"`,
			"ends-matches Fleet/game, none AppProject/p-eu, none Application/p-eu-main", "moves from namespace p-eu to other",
		},
		{"rename", fixed, game(`name: "other"`), "ends-matches Fleet/game, capacity Fleet/other", "renamed to other"},

		// What rolls.
		{"a server label", fixed, game(`serverLabels: a: "b"`), "replaces-servers Fleet/game", "serverLabels.a: added b"},
		{
			"a server annotation", fixed, game(`serverAnnotations: a: "b"`),
			"replaces-servers Fleet/game", "serverAnnotations.a",
		},
		{"a pod label", fixed, game(`podLabels: a: "b"`), "replaces-servers Fleet/game", "podLabels.a"},
		{
			"a default spelt out", fixed, game(`ports: game: portPolicy: "Dynamic"`),
			"replaces-servers Fleet/game", "ports.game.portPolicy: added Dynamic",
		},
		{
			"the order of env", game(`env: {A: "1", B: "2"}`), game(`env: {B: "2", A: "1"}`),
			"replaces-servers Fleet/game", "the order changes",
		},
		{
			"env that looks like a quantity", game(`env: limits: "1"`), game(`env: limits: "1000m"`),
			"replaces-servers Fleet/game", "env.limits: 1 → 1000m",
		},

		// What does not.
		{"the Fleet's labels", fixed, game(`labels: a: "b"`), "none Fleet/game", "labels.a: added b"},
		{"the Fleet's annotations", fixed, game(`annotations: a: "b"`), "none Fleet/game", "annotations.a: added b"},
		{"replicas", fixed, "fleets: game: replicas: 5", "capacity Fleet/game", "replicas: 3 → 5"},
		{"scheduling", fixed, game(`scheduling: "Distributed"`), "none Fleet/game", "Packed → Distributed"},
		{"strategy", fixed, fixed + recreate, "none Fleet/game", "under Recreate"},
		{"priorities", fixed, game(`priorities: [{type: "Counter", key: "rooms"}]`), "none Fleet/game", "priorities"},
		{"allocationOverflow", fixed, game(`allocationOverflow: labels: a: "b"`), "none Fleet/game", "allocationOverflow"},
		{"respelt quantities", fixed, game(`resources: requests: {cpu: "1000m", memory: "1024Mi"}`), "", ""},
		{"a quantity in other units", fixed, game(`resources: requests: memory: 1073741824`), "", ""},
		{"a default that the CRD fills in", fixed, game(`counters: rooms: capacity: 1000`), "", ""},
		{
			"a respelt schedule", scaled + weekend, scaled + weekend +
				`fleets: game: autoscaler: {sync: {}, schedules: w: {duration: "120m", cron: "0  17 * * 5"}}`,
			"", "",
		},
		{
			"a respelt server", fixed, fixed + `regions: eu: clusters: main: server: "https://EU.example.com:443/"`,
			"none Application/p-eu-main", "destination.server",
		},

		// Who owns replicas.
		{
			"the autoscaler", scaled, scaled + "fleets: game: autoscaler: buffer: maxReplicas: 50",
			"capacity FleetAutoscaler/game", "buffer.maxReplicas: 40 → 50",
		},
		{"replicas dropped", fixed, scaled, "empties-pool Fleet/game, capacity FleetAutoscaler/game", "hand it over"},
		{
			"a first count of 0 dropped", scaled + "fleets: game: replicas: 0", scaled,
			"empties-pool Fleet/game, none Application/p-eu-main", "hand it over",
		},
		{"a first count", fixed + scaled, scaled + "fleets: game: replicas: 9", "none Fleet/game", "replicas: 3 → 9"},
		{
			"a first count added", scaled, fixed + scaled,
			"empties-pool Fleet/game, none Application/p-eu-main", "adding replicas resets",
		},
		{
			"a first count becomes the size", fixed + scaled, fixed,
			"capacity Fleet/game, capacity FleetAutoscaler/game, none Application/p-eu-main",
			"ignoreDifferences: removed Fleet/game /spec/replicas",
		},

		// Retirement.
		{"drain", scaled, scaled + draining, "empties-pool Fleet/game, capacity FleetAutoscaler/game", "draining"},
		{
			"drain undone", scaled + draining, scaled,
			"capacity Fleet/game, capacity FleetAutoscaler/game", "replicas: removed 0",
		},
		{"a new build while draining", fixed + draining, fixed + draining + newBuild, "none Fleet/game", "game:2"},
		{
			"removed after draining", fixed + draining, fixed + absent,
			"none Application/p-eu-main, none Fleet/game", "delete it once",
		},
		{
			"another server", fixed, fixed + `regions: eu: clusters: main: server: "https://new.example.com"`,
			"ends-matches Fleet/game, none AppProject/p-eu, none Application/p-eu-main",
			"widened: the AppProject allows another destination",
		},
		{
			"a renamed Application", fixed, fixed + `regions: eu: clusters: main: application: "eu"`,
			"none Application/eu, none Application/p-eu-main", "renamed to eu",
		},

		// Hooks.
		{
			"hooks follow their Fleet", hooks + game(`drain: {}`), hooks + game(`drain: {}`) + newBuild,
			"replaces-servers Fleet/game", "game:2",
		},
		{
			"a forced drain", hooks + game(`drain: force: true`), hooks + game(`drain: force: true`) + newBuild,
			"ends-matches Fleet/game", "drain.force",
		},
		{
			"a trial by itself", fixed, game(`trialDeadline: "1m"`),
			"none ConfigMap/game-trial", "data.deadline: 5m0s → 1m0s",
		},
		{
			"a build with no trial", fixed, game(`trial: false`) + newBuild,
			"replaces-servers Fleet/game, none ConfigMap/game-trial", "new builds of Fleet game get no trial",
		},

		// Services and Argo CD.
		{
			"a service's build", fixed + service, fixed + service + `services: mm: image: "r.example.com/mm:2"`,
			"none Deployment/mm", "mm:2",
		},
		{
			"a service's replicas dropped", fixed + service + "services: mm: replicas: 4", fixed + service,
			"empties-pool Deployment/mm", "hand it over",
		},
		{
			"a service's selector", fixed + service, fixed + service + `services: mm: selector: a: "b"`,
			"none Deployment/mm", "selector cannot change",
		},
		{
			"another kind", fixed, fixed + policy,
			"none AppProject/p-eu, none NetworkPolicy/deny", "widened: the AppProject allows more kinds",
		},
		{
			"a kind leaves while live", fixed + policy, fixed,
			"none AppProject/p-eu, none NetworkPolicy/deny", "NetworkPolicy.networking.k8s.io is live",
		},
		{
			"another operator", fixed, fixed + `regions: eu: operators: ["all"]`,
			"none AppProject/p-eu", "widened: another group",
		},
		{"pruning starts", fixed + "project: argocd: prune: false", fixed, "none Application/p-eu-main", "pruning starts"},
		{
			"another branch", fixed, fixed + `project: git: revision: "next"`,
			"none Application/p-eu-main", "whatever the new source holds",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := gentest.Generated(t, map[string]string{"all.cue": planInput(tc.before)})
			p = p.With(manifest.File{Path: "regions/all.cue", Data: []byte(planInput(tc.after))})
			var got, summaries []string
			refusable := false
			for _, c := range planOf(t, p).Changes {
				if c.Kind == "Folder" {
					continue // the RBAC policy follows the operators
				}
				got = append(got, fmt.Sprintf("%s %s/%s", c.Impact, c.Kind, trialID.ReplaceAllString(c.Name, "-trial-watch")))
				summaries = append(summaries, c.Summary)
				refusable = refusable || refusals.MatchString(c.Summary)
			}
			all := strings.Join(summaries, "\n")
			if strings.Join(got, ", ") != tc.want || !strings.Contains(all, tc.says) {
				t.Errorf("got %q, want %q and %q in:\n%s", got, tc.want, tc.says, all)
			}
			result, err := p.Generate(t.Context(), gen.GenerateOptions{})
			if err != nil || result.Findings.HasErrors() != refusable {
				t.Errorf("generate disagrees with the plan: %v, %v", result.Findings, err)
			}
		})
	}
}

// fleetgen refuses to write a Namespace that a sync could prune, so only another tool's out/ has one.
func TestPlanGradesAPrunedNamespace(t *testing.T) {
	namespace := &manifest.Object{APIVersion: "v1", Kind: "Namespace", Name: "games"}
	side := func(objects ...*manifest.Object) diff.Side {
		target := manifest.Target{Region: "eu", Namespace: "games", Objects: objects}
		return diff.Side{Targets: []diff.Target{{Target: target}}}
	}
	if changes := diff.Compare(side(namespace), side()); len(changes) != 1 || changes[0].Impact != diff.EndsMatches {
		t.Errorf("got %+v", changes)
	}
}

func TestPlanFindsNothingInAnOutputThatIsOnlyRespelt(t *testing.T) {
	for seed := range uint64(8) {
		p := gentest.Generated(t, projecttest.Random(seed))
		for _, name := range []string{"base/sdk-access.yaml", "argocd/applicationset.yaml"} {
			name = filepath.Join(p.Root, "out", name)
			data, err := os.ReadFile(name)
			if err == nil {
				err = os.WriteFile(name, append(data, "# a comment\n"...), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if changes := planOf(t, p).Changes; len(changes) > 0 {
			t.Errorf("seed %d: %+v", seed, changes)
		}
	}
}
