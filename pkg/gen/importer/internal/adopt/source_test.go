package adopt

import (
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
)

func TestReadLeavesOutWhatDoesNotBelongInGit(t *testing.T) {
	s := read(t,
		fleet("ranked", `image: "game:1"`),
		`{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {b: hunter2}, data: {a: AA==}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: child, ownerReferences: [{name: parent}]}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, uid: "1"}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, namespace: other}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: smoke, annotations: {helm.sh/hook: test}}}`,
	)
	var leftOut []string
	for _, o := range s.LeftOut {
		leftOut = append(leftOut, o.Object)
	}
	slices.Sort(leftOut)
	want := []string{"ConfigMap/kube-root-ca.crt", "ConfigMap/theirs", "Pod/child", "Pod/smoke", "Secret/keys"}
	if len(s.Objects) != 1 || !slices.Equal(leftOut, want) {
		t.Errorf("kept %v and left out %v, want only the Fleet kept", s.Objects, leftOut)
	}
	if len(s.Secrets) != 1 || !slices.Equal(s.Secrets[0].Keys, []string{"a", "b"}) {
		t.Errorf("the plain Secrets are %+v, want one with the keys a and b", s.Secrets)
	}
}

func TestReadDropsDefaultsOnlyFromLiveObjects(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: queue},
		spec: {type: ClusterIP, clusterIP: 10.0.0.1, ports: [{port: 80, protocol: TCP}]}}`
	wantJSON(t, "a file's Service", read(t, service).Objects[0].Node.Get("spec"),
		`{"type":"ClusterIP","clusterIP":"10.0.0.1","ports":[{"port":80,"protocol":"TCP"}]}`)
	live := read(t, strings.Replace(service, "name: queue", `name: queue, uid: "1"`, 1)).Objects[0].Node
	wantJSON(t, "a live Service", live.Get("spec"), `{"ports":[{"port":80}]}`)
	wantJSON(t, "its metadata", live.Get("metadata"), `{"name":"queue","namespace":"games"}`)
}

func TestPlaceholdersAreErrorsUnlessTheyMayBeMeant(t *testing.T) {
	for container, want := range map[string][]diag.Severity{
		`image: "game:${TAG}"`:                                     {diag.Error},
		`image: "<image>"`:                                         {diag.Error},
		`image: "game:1", args: ["${MODE}"]`:                       {diag.Warning},
		`image: "game:1", args: ["$(MODE)"]`:                       nil,
		`image: "game:1", command: [/bin/sh, -c, "serve ${MODE}"]`: nil,
	} {
		var got []diag.Severity
		for _, f := range read(t, fleet("ranked", container)).Findings {
			got = append(got, f.Severity)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", container, got, want)
		}
	}
}
