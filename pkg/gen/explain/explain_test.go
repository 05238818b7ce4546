package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/explain"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

const input = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
regions: eu: {timeZone: "UTC", clusters: {a: server: "https://a.example.com", b: server: "https://b.example.com"}}
allFleets: {image: "game:1", env: LEVEL: "info"}
fleets: ranked: {env: LEVEL: "warn", canary: image: "game:3", autoscaler: buffer: {bufferSize: 2, maxReplicas: 20}}
fleets: ranked: autoscaler: schedules: weekend: {cron: "0 17 * * 5", duration: "55h", buffer: bufferSize: 4}
fleets: old: {extends: "ranked", image: "game:0"}
regions: eu: allFleets: env: LEVEL: "debug"
regions: eu: fleets: ranked: autoscaler: buffer: maxReplicas: 90
regions: eu: clusters: b: fleets: old: autoscaler: {webhook: url: "https://sizer.example.com", schedules: null}
images: eu: ranked: "game:2"
regions: us: {timeZone: "UTC", clusters: a: server: "https://c.example.com", allFleets: state: "absent"}
fleets: event: autoscaler: buffer: {bufferSize: 2, maxReplicas: 20}
scale: eu: event: temporary: {until: "2099-01-01T00:00:00Z", max: 500}
`

func TestValuesAreTracedToTheirLines(t *testing.T) {
	p := gentest.Project(t, map[string]string{"all.cue": input})
	for _, test := range []struct {
		cluster, workload, field string
		// want has the layer, line, value and note of each setting.
		want []string
	}{
		{"a", "ranked", "env.LEVEL", []string{
			`shared 4 "info" from allFleets`, `shared 5 "warn"`, `region 8 "debug" from allFleets`,
		}},
		{"a", "ranked", "image", []string{`shared 4 "game:1" from allFleets`, `pin 11 "game:2"`}},
		{"a", "old", "image", []string{`shared 4 "game:1" from allFleets`, `shared 7 "game:0"`}},
		{"a", "old", "autoscaler.buffer.maxReplicas", []string{
			"shared 5 20 from ranked, through extends", "region 9 90 from ranked, through extends",
		}},
		{"b", "old", "autoscaler.buffer.bufferSize", []string{
			"shared 5 2 from ranked, through extends", "cluster 10 unset dropped by this change to autoscaler",
		}},
		{"a", "ranked", "weekend.buffer.maxReplicas", []string{
			"default 9 90 follows regions.eu.fleets.ranked.autoscaler.buffer.maxReplicas",
		}},
		{"a", "ranked-canary", "image", []string{
			`shared 4 "game:1" from allFleets`, `pin 11 "game:2"`, `shared 5 "game:3"`,
		}},
		{"a", "event", "maxReplicas", []string{
			"shared 13 20", "derived 14 500 until 2099-01-01T00:00:00Z, from scale --for",
		}},
		{"a", "old", "name", []string{`default 0 "old"`}},
		{"a", "old", "scheduling", []string{`agones 0 "Packed"`}},
	} {
		question := explain.Question{Region: "eu", Cluster: test.cluster, Workload: test.workload, Field: test.field}
		answers, findings, err := explain.Run(p, question)
		if err != nil || len(answers) != 1 || len(answers[0].Fields) != 1 {
			t.Fatalf("%+v: got %+v %+v %v", question, answers, findings, err)
		}
		var got []string
		for _, s := range answers[0].Fields[0].Layers {
			got = append(got, strings.TrimSpace(fmt.Sprint(s.Layer, " ", s.Line, " ", explain.Spell(s.Value), " ", s.Note)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q, want %q", question, got, test.want)
		}
	}
}

func TestClustersThatAgreeShareOneExplanation(t *testing.T) {
	p := gentest.Project(t, map[string]string{"all.cue": input})
	for workload, want := range map[string]string{"ranked": "[[a b]]", "old": "[[a] [b]]"} {
		answers, _, err := explain.Run(p, explain.Question{Region: "eu", Workload: workload})
		var clusters [][]string
		for _, answer := range answers {
			clusters = append(clusters, answer.Clusters)
		}
		if err != nil || fmt.Sprint(clusters) != want {
			t.Errorf("%s: got %v and %v, want %s", workload, clusters, err, want)
		}
	}
}

func TestTheLineThatTakesAFleetOutIsNamed(t *testing.T) {
	p := gentest.Project(t, map[string]string{"all.cue": input})
	_, findings, err := explain.Run(p, explain.Question{Region: "us", Workload: "old"})
	if err != nil || len(findings) != 1 || findings[0].Line != 12 {
		t.Errorf("got %+v and %v", findings, err)
	}
}
