package adopt

import (
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

const queue = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: queue},
	spec: {selector: {matchLabels: {app: q}},
	template: {metadata: {labels: {app: q}},
	spec: {containers: [{name: queue, image: "queue:1", ports: [{name: http, containerPort: 8080}]}]}}}}`

func queueService(name string) string {
	return `{apiVersion: v1, kind: Service, metadata: {name: ` + name + `},
		spec: {selector: {app: q}, ports: [{name: http, port: 80, targetPort: 8080}]}}`
}

func TestAWorkloadTakesInOneServiceAndItsAutoscaler(t *testing.T) {
	shared, _, _ := draftOf(t, emptyProject, read(t, queue, queueService("admin"), queueService("queue"),
		`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: queue}, spec: {
		scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}, minReplicas: 2, maxReplicas: 9,
		metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}}`))
	service := shared.Get(services, "queue")
	wantJSON(t, "the ports", service.Get("ports"), `{"http":{"containerPort":8080,"port":80}}`)
	wantJSON(t, "the autoscaler", service.Get("autoscaler"),
		`{"minReplicas":2,"maxReplicas":9,"cpuUtilization":70,"behavior":{}}`)
	if plain := shared.Get(objects).Children(); len(plain) != 1 || !strings.Contains(plain[0].Key, "admin") {
		t.Errorf("the plain objects are %s, want the second Service alone", shared.Get(objects).JSON())
	}
}

func TestAWorkloadThatAnotherKindScalesKeepsItsCount(t *testing.T) {
	_, region, _ := draftOf(t, emptyProject, read(t, strings.Replace(queue, "spec: {", "spec: {replicas: 2, ", 1),
		`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: q}, spec: {scaleTargetRef: {name: queue}}}`))
	wantJSON(t, "the ignore rules", region.Get("argocd", "ignoreDifferences"),
		`[{"group":"apps","kind":"Deployment","name":"queue","jsonPointers":["/spec/replicas"]}]`)
}

func TestTheHeadOfAChainBecomesSchedules(t *testing.T) {
	const buffer = `type: Buffer, buffer: {bufferSize: 2, maxReplicas: 9}`
	shared, _, _ := draftOf(t, emptyProject, read(t, fleet("ranked", `image: "game:1"`),
		`{apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: ranked}, spec: {fleetName: ranked,
		policy: {type: Chain, chain: [{id: evening, type: Schedule, schedule: {policy: {`+buffer+`},
		between: {start: "2030-01-01T00:00:00Z", end: "2031-01-01T00:00:00Z"}, activePeriod: {timezone: UTC}}},
		{id: last, `+buffer+`}]}}}`))
	autoscaler := shared.Get(fleets, "ranked", "autoscaler")
	if !slices.Equal(autoscaler.Get("schedules").Keys(), []string{"evening"}) ||
		autoscaler.Str("chain", "0", "id") != "last" {
		t.Errorf("the autoscaler is %s", autoscaler.JSON())
	}
}

func TestARegionsNameIsNoPartOfAFleetsKey(t *testing.T) {
	_, region, _ := draftOf(t, twoModes, read(t, fleet("ranked-us", `image: "game:1"`)))
	wantJSON(t, "ranked", region.Get(fleets, "ranked"), `{"name":"ranked-us"}`)
}

func TestTheNamespaceIsNeverGuessed(t *testing.T) {
	in := func(namespace string) string { return fleet("ranked, namespace: "+namespace, `image: "game:1"`) }
	for want, source := range map[string]string{
		"does not say which namespace": fleet("ranked", `image: "game:1"`),
		"the namespaces a, b":          in("a") + "\n---\n" + in("b"),
	} {
		var given []*manifest.Object
		for _, doc := range parse(t, source) {
			given = append(given, manifest.FromNode(doc))
		}
		if _, err := Read(given, Target{Region: "us"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyFaultsThatAClusterToleratesAreAllowed(t *testing.T) {
	rules := []diag.Rule{{ID: "tolerated", Severity: diag.Error, Policy: true}, {ID: "refused", Severity: diag.Error}}
	var findings diag.Findings
	for _, rule := range rules {
		findings = append(findings, diag.Finding{Rule: rule.ID, Severity: diag.Error, Object: "Fleet/ranked"})
	}
	s := read(t, fleet("ranked", `image: "game:1"`))
	if refusals := s.Refusals(findings, rules); len(refusals) != 1 || refusals[0].Rule != "refused" {
		t.Errorf("the refusals are %v", refusals)
	}
	d := &Draft{source: s}
	if !d.Allow(findings, rules) || d.Allow(findings, rules) || len(d.waived) != 1 || d.waived[0].Rule != "tolerated" {
		t.Errorf("the draft waives %v, want the tolerated fault once", d.waived)
	}
}

func TestAChangeToAnotherRegionIsRefused(t *testing.T) {
	before := []manifest.File{{Path: "overlays/eu/fleet-a.yaml", Data: []byte("a")}, {Path: "argocd/applicationset.yaml"}}
	after := []manifest.File{before[0], {Path: before[1].Path, Data: []byte("one more region")}}
	if findings := ProveOthers(before, after); len(findings) > 0 {
		t.Errorf("a shared file may change, but got %v", findings)
	}
	if findings := ProveOthers(before, after[1:]); len(findings) != 1 || findings[0].File != "out/"+before[0].Path {
		t.Errorf("got %v", findings)
	}
}
