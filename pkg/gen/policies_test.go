package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/promote"
)

const ownRegistry = `#Policies: registry: fleet: image: =~"^r\\.example\\.com/"`

// Each case adds regions/rules.cue and regions/z.cue to a project with one fleet. Their text starts on line 2.
func TestPolicies(t *testing.T) {
	const ceiling = `#Policies: ceiling: fleet: autoscaler?: buffer?: maxReplicas?: <=500`
	const lobby = `services: lobby: {image: "other.example.com/lobby:1", replicas: 2}`
	for name, c := range map[string]struct{ rules, input, want string }{
		"kept":     {ownRegistry + "\n" + ceiling, "", ""},
		"a region": {ownRegistry, `regions: eu: fleets: game: image: "x.example.com/game:1"`, "z.cue:2 policy/registry"},
		"a pin":    {ownRegistry, `images: eu: game: "x.example.com/game:1"`, "z.cue:2 policy/registry"},
		"a canary": {
			ownRegistry + "\n#Policies: sized: fleet: autoscaler!: _",
			`fleets: game: canary: {image: "x.example.com/game:1", replicas: 2}`, "z.cue:2 policy/registry",
		},
		"a cluster": {
			ceiling, `regions: eu: clusters: main: fleets: game: autoscaler: buffer: maxReplicas: 5000`,
			"z.cue:2 policy/ceiling",
		},
		"an inherited value": {
			`#Policies: limits: fleet: resources: limits: memory!: string`,
			`allFleets: resources: limits: memory: "1Gi"` + "\n" + `fleets: duel: extends: "game"`, "",
		},
		"a removed value": {
			`#Policies: limits: fleet: resources: requests: memory!: string`,
			`regions: eu: fleets: game: resources: requests: memory: null`, "z.cue:2 policy/limits",
		},
		"a value that only the policy has": {
			`#Policies: root: fleet: pod: securityContext: runAsNonRoot: true`, "", "project.cue:4 policy/root",
		},
		"a value that is none of the choices": {
			`#Policies: level: fleet: env: [string]: "info" | "warn"`, `fleets: game: env: LEVEL: "debug"`,
			"z.cue:2 policy/level",
		},
		"an item of a list": {
			`#Policies: args: fleet: args?: [...!="--debug"]`, `fleets: game: args: ["-v", "--debug"]`, "z.cue:2 policy/args",
		},
		"two fields": {
			`#Policies: same: fleet: resources: {requests: memory: string, limits: memory: requests.memory}`,
			`fleets: game: resources: limits: memory: "2Gi"`, "z.cue:2 policy/same",
		},
		"a condition that holds": {
			`#Policies: spot: fleet: {spot: *false | bool, if spot {eviction: safe: "Always"}}`,
			`fleets: game: {spot: true, eviction: safe: "Never"}`, "z.cue:2 policy/spot",
		},
		"a condition that does not": {
			`#Policies: spot: fleet: {spot: *false | bool, if spot {eviction: safe: "Always"}}`, "", "",
		},
		"a definition of the user's": {
			"#Policies: own: fleet: #Own\n" + `#Own: sidecars?: [string]: image: =~"^r\\."`,
			`fleets: game: sidecars: logs: {image: "x.example.com/logs:1", args: ["-v"]}`, "z.cue:2 policy/own",
		},
		"a service":  {`#Policies: registry: service: image: =~"^r\\."`, lobby, "z.cue:2 policy/registry"},
		"no service": {ownRegistry, lobby, ""},
		"its environment": {
			`#Policies: big: {environment: "prod", fleet: autoscaler: buffer: bufferSize: >=5}`,
			`environments: prod: {}, regions: eu: environment: "prod"`, "project.cue:8 policy/big",
		},
		"another environment": {
			`#Policies: big: {environment: "prod", fleet: autoscaler: buffer: bufferSize: >=5}`, `environments: prod: {}`, "",
		},
		"a waiver of one policy": {
			ownRegistry + "\n" + ceiling,
			`project: waivers: [{rule: "policy/registry", object: "game", reason: "a partner's build"}]` + "\n" +
				`regions: eu: fleets: game: {image: "x.example.com/game:1", autoscaler: buffer: maxReplicas: 501}`,
			"z.cue:3 policy/ceiling",
		},
		"a list that only the policy has": {`#Policies: safe: fleet: args: ["--safe", ...]`, "", "project.cue:4 policy/safe"},
		"a field that a pattern picks": {
			`#Policies: team: fleet: [=~"abels$"]: team?: "core"`, `fleets: game: labels: team: "web"`, "z.cue:2 policy/team",
		},
		"a condition on an alias": {
			`#Policies: spot: fleet: F={if F.spot != _|_ {eviction: safe: "Always"}}`,
			`fleets: game: {spot: true, eviction: safe: "Never"}`, "z.cue:2 policy/spot",
		},
		"one of two structs": {
			`#Policies: sized: fleet: matchN(>0, [{replicas!: <=5}, {autoscaler!: _}])`, "", "",
		},
		"neither of two structs": {
			`#Policies: sized: fleet: matchN(>0, [{replicas!: <=5}, {spot!: true}])`, "", "project.cue:4 policy/sized",
		},
		"a temporary size": {
			ceiling, `scale: eu: game: temporary: {until: "2099-01-01T00:00:00Z", max: 5000}`, "z.cue:2 policy/ceiling",
		},
		"a bound on a quantity": {
			`#Policies: a: fleet: resources: limits?: memory?: <=_most, _most: "2Gi"`, "", "rules.cue:2 policy",
		},
		"a list of environments": {`#Policies: a: {environment: ["prod"], fleet: image: string}`, "", "rules.cue:2 policy"},
		"a misspelt field":       {`#Policies: a: fleet: autoscaler?: buffer?: maxReplica?: <=5`, "", "rules.cue:2 policy"},
		"a misspelt entry field": {`#Policies: a: fleet: sidecars?: [string]: imag: "x"`, "", "rules.cue:2 policy"},
		"a misspelt part":        {`#Policies: a: fleets: image: string`, "", "rules.cue:2 policy"},
		"a misspelt environment": {
			`#Policies: a: {environment: "prd", fleet: image: string}`, `environments: prod: {}`, "rules.cue:2 policy",
		},
		"a misspelt field under a condition": {
			`#Policies: a: fleet: {image: string, if image != "" {replica?: 1}}`, "", "rules.cue:2 policy",
		},
		"a misspelt field of a pod": {`#Policies: a: fleet: pod?: hostNetwrk?: false`, "", "rules.cue:2 policy"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := gentest.New(t)
			gentest.Write(t, p, "regions/rules.cue", "package regions\n"+c.rules)
			gentest.Write(t, p, "regions/z.cue", "package regions\n"+c.input)
			findings := gentest.Findings(t, p)
			if got := placesOf(findings); got != c.want {
				t.Errorf("got %q, want %q: %v", got, c.want, findings)
			}
		})
	}
}

func TestPoliciesUnderAnotherNameGetAWarning(t *testing.T) {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/rules.cue", "package regions\n"+strings.ToLower(ownRegistry))
	if f := gentest.Findings(t, p); len(f) != 1 || !strings.Contains(f[0].Message, "nothing is held to #policies") {
		t.Errorf("got %v", f)
	}
}

func placesOf(findings diag.Findings) string {
	var places []string
	for _, f := range findings {
		if f.Severity == diag.Error {
			places = append(places, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(f.File, "regions/"), f.Line, f.Rule))
		}
	}
	return strings.Join(places, ", ")
}

func TestPoliciesHoldForPromotions(t *testing.T) {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/rules.cue", "package regions\n"+ownRegistry+`
#Policies: tags: {environment: "live", fleet: image: !~"-dev$"}
environments: live: {}
regions: us: {environment: "live", wave: 1, timeZone: "UTC", clusters: main: server: "https://us.example.com"}`)
	gentest.Generate(t, p)
	for image, want := range map[string]string{
		"r.example.com/game:2-dev": "policy/tags", "x.example.com/game:2": "policy/registry",
	} {
		options := promote.Options{Workload: "game", Images: []string{image}}
		options.Where.Regions = []string{"us"}
		result, err := promote.Run(t.Context(), p, options)
		if err != nil || !strings.HasSuffix(placesOf(result.Findings), want) {
			t.Errorf("%s: got %+v, %v", image, result, err)
		}
	}

	// An edit that is waiting for a promotion is held to the policies at once.
	options := promote.Options{Images: []string{"r.example.com/game:2"}}
	options.Where.All = true
	if result, err := promote.Run(t.Context(), p, options); err != nil || result.Findings.HasErrors() {
		t.Fatal(result, err)
	}
	gentest.Write(t, p, "regions/z.cue", `package regions
#Policies: quiet: fleet: env?: DEBUG?: "0"
fleets: game: env: DEBUG: "1"`)
	if f := gentest.Refused(t, p, "policy/quiet"); f.File != "regions/z.cue" || f.Line != 3 {
		t.Errorf("got %v", f)
	}
}
