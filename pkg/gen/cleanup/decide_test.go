package cleanup

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// In these lines of YAML, a leading "-" marks a leftover.
const (
	fleet      = `-{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: game, uid: f}, spec: {replicas: 3}}`
	drained    = `-{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: game, uid: f}, spec: {replicas: 0}}`
	autoscaler = `{apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: a},
		spec: {fleetName: game}}`
	set = `{apiVersion: agones.dev/v1, kind: GameServerSet, spec: {replicas: 1},
		metadata: {name: s, ownerReferences: [{uid: f, controller: true}]}}`
	secret = `-{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: tls},
		spec: {secretStoreRef: {name: vault}}}`
	service = `-{apiVersion: apps/v1, kind: Deployment, metadata: {name: queue, uid: d}}`
	podSpec = `spec: {volumes: [{secret: {secretName: tls}}]}`
)

func server(state, labels string) string {
	return `{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: gs, labels: {` + labels + `}},
		status: {state: ` + state + `}}`
}

func TestDecide(t *testing.T) {
	const ofGame = "agones.dev/fleet: game"
	departed := func(f *facts) { f.departed = true }
	for name, c := range map[string]struct {
		objects []string
		change  func(*facts)
		// want has the start of each decision, in order.
		want []string
	}{
		"the autoscaler goes before its Fleet is stopped": {
			[]string{fleet, "-" + autoscaler}, nil, []string{"delete a", "drain game"},
		},
		"another's autoscaler": {[]string{fleet, autoscaler}, nil, []string{"wait game: the FleetAutoscaler a would"}},
		"matches and idle servers": {
			[]string{drained, server("Allocated", ofGame), server("Reserved", ofGame), server("Starting", ofGame)},
			nil, []string{"drain game: servers left: 2 in use, 1 idle"},
		},
		"a server that is known only by its set": {
			[]string{drained, set, server("Ready", "agones.dev/gameserverset: s")},
			nil, []string{"drain game: servers left: 0 in use, 1 idle"},
		},
		"a set that could make a server": {[]string{drained, set}, nil, []string{"drain game"}},
		"only ending and foreign servers": {
			[]string{drained, server("Shutdown", ofGame), server("Allocated", "")}, nil, []string{"delete game"},
		},
		"a lone server in use": {[]string{"-" + server("Allocated", "")}, nil, []string{"wait gs: it is Allocated"}},
		"an idle lone server":  {[]string{"-" + server("Ready", "")}, nil, []string{"delete gs"}},
		"not written by this project": {
			[]string{secret}, func(f *facts) { f.written = nil }, []string{"keep tls: no commit of out/"},
		},
		"prune: false": {
			[]string{fleet}, func(f *facts) { f.noPrune = true },
			[]string{"keep game: its Application has prune: false; deleting it ends its matches"},
		},
		"still in out/": {[]string{fleet}, func(f *facts) { f.inOut = f.written }, []string{"wait game: out/ has it"}},
		"a departed Fleet that was not drained": {
			[]string{fleet, service}, departed, []string{"keep game: it was not drained", "wait queue: the Fleets go first"},
		},
		"a departed Fleet that an autoscaler holds at zero": {
			[]string{drained, "-" + autoscaler}, departed,
			[]string{"keep game: it was not drained", "wait a: the Fleets go first"},
		},
		"a departed Fleet that was drained": {[]string{service, drained}, departed, []string{"delete game", "delete queue"}},
		"a claim": {
			[]string{`-{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: world}}`},
			nil, []string{"keep world: it may hold data"},
		},
		"the owner of a claim's owner": {
			[]string{
				service, `{kind: StatefulSet, metadata: {name: db, uid: s, ownerReferences: [{uid: d}]}}`,
				`{kind: PersistentVolumeClaim, metadata: {name: data, ownerReferences: [{uid: s}]}}`,
			},
			nil, []string{"keep queue: the claim data would go with it"},
		},
		"an operator's object": {
			[]string{`-{apiVersion: example.com/v1, kind: Database, metadata: {name: db}}`}, nil, []string{"keep db"},
		},
		"guarded by its author": {
			[]string{`-{kind: Service, metadata: {name: lb, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}}`},
			nil, []string{"keep lb"},
		},
		"a secret that only a finished pod and a failed Job name": {
			[]string{
				secret, `{kind: Pod, metadata: {name: p}, status: {phase: Failed}, ` + podSpec + `}`,
				`{kind: Job, metadata: {name: j}, status: {conditions: [{type: Failed, status: "True"}]},
					spec: {template: {` + podSpec + `}}}`,
			},
			nil, []string{"delete tls"},
		},
		"the store of a secret in use": {
			[]string{
				`-{kind: SecretStore, metadata: {name: vault}}`, secret, `{kind: Pod, metadata: {name: p}, ` + podSpec + `}`,
			},
			nil, []string{"wait tls: Pod/p uses it", "wait vault: ExternalSecret/tls uses it"},
		},
	} {
		f := factsOf(t, c.objects...)
		if c.change != nil {
			c.change(&f)
		}
		expect(t, name, f.decide(), c.want...)
	}
}

func TestOtherKindsKeepASecretInUse(t *testing.T) {
	for kind, fields := range map[string]string{
		"Ingress":                    `spec: {tls: [{secretName: tls}]}`,
		"ServiceAccount":             `imagePullSecrets: [{name: tls}]`,
		"GameServerAllocationPolicy": `spec: {connectionInfo: {secretName: tls}}`,
		"Gateway":                    `spec: {listeners: [{tls: {certificateRefs: [{name: tls}]}}]}`,
	} {
		f := factsOf(t, secret, `{kind: `+kind+`, metadata: {name: x}, `+fields+`}`)
		expect(t, kind, f.decide(), "wait tls: "+kind+"/x uses it")
	}
}

func factsOf(t *testing.T, lines ...string) facts {
	f := facts{written: map[key]bool{}}
	for _, line := range lines {
		text, leftover := strings.CutPrefix(line, "-")
		o := summarize(projecttest.Objects(t, text)[0])
		f.objects, f.written[o.key] = append(f.objects, o), true
		if leftover {
			f.leftovers = append(f.leftovers, o)
		}
	}
	return f
}

func expect(t *testing.T, name string, items []Item, want ...string) {
	t.Helper()
	if len(items) != len(want) {
		t.Fatalf("%s: got %+v, want %q", name, items, want)
	}
	for i, item := range items {
		if got := string(item.Action) + " " + item.Name + ": " + item.Reason; !strings.HasPrefix(got, want[i]) {
			t.Errorf("%s: got %q, want %q", name, got, want[i])
		}
	}
}

// settled returns an Application that has synced and has one leftover, with some fields changed, and its site.
func settled(t *testing.T, change string) (application, site) {
	var app application
	for _, text := range []string{`{metadata: {name: g-eu},
		spec: {source: {repoURL: u, path: p}, destination: {server: "https://eu/", namespace: games}},
		status: {sync: {status: OutOfSync}, operationState: {phase: Succeeded}, resources: [
			{kind: Fleet, name: a, status: Synced}, {kind: Job, name: h, hook: true},
			{kind: Fleet, name: b, status: OutOfSync, requiresPruning: true}]}}`, change} {
		if err := yaml.Unmarshal([]byte(text), &app); err != nil {
			t.Fatal(err)
		}
	}
	return app, site{Target: manifest.Target{
		Application: "g-eu", Server: "https://eu", Namespace: "games",
		Sync: &argocd.ApplicationSpec{Source: &argocd.ApplicationSource{RepoURL: "u", Path: "p"}},
	}}
}

func TestUnsettled(t *testing.T) {
	for change, want := range map[string]string{
		`{}`:                          "",
		`spec: {source: {path: old}}`: "another source or destination",
		`spec: {destination: {namespace: other}}`:                            "another source or destination",
		`operation: {sync: {}}`:                                              "is syncing",
		`status: {operationState: {phase: Running}}`:                         "is syncing",
		`status: {operationState: {phase: Failed}}`:                          "argocd app sync g-eu",
		`status: {operationState: {phase: ""}}`:                              "has not synced",
		`status: {sync: {status: Unknown}}`:                                  "cannot be compared",
		`status: {resources: [{kind: Service, name: m, status: OutOfSync}]}`: "has not synced Service m",
	} {
		app, s := settled(t, change)
		if got := app.unsettled(s); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", change, got, want)
		}
	}
}

func TestStillDeployed(t *testing.T) {
	for change, want := range map[string]bool{
		`metadata: {name: other-title}`:                                      true,
		`spec: {destination: {server: "https://new"}}`:                       true,
		`{metadata: {name: x}, spec: {destination: {server: "", name: eu}}}`: true,
		`{metadata: {name: x}, spec: {destination: {server: "https://us"}}}`: false,
		`{metadata: {name: x}, spec: {destination: {namespace: other}}}`:     false,
	} {
		app, s := settled(t, change)
		if got := stillDeployed([]application{app}, s); (got != "") != want {
			t.Errorf("%s: got %q", change, got)
		}
	}
}

func TestForbidsPruning(t *testing.T) {
	for policy, want := range map[string]bool{
		`{automated: {prune: true}}`: false, `{}`: false,
		`{automated: {}}`: true, `{automated: {prune: true}, syncOptions: [Prune=false]}`: true,
	} {
		if app, _ := settled(t, "spec: {syncPolicy: "+policy+"}"); forbidsPruning(&app.Spec) != want {
			t.Errorf("%s: want %v", policy, want)
		}
	}
}
