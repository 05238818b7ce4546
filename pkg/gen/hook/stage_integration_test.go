//go:build integration

package hook

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
)

// hookStage is one namespace of a real API server, in which a test plays Argo CD and Agones.
type hookStage struct {
	*testing.T
	binary, namespace string
	admin             *rest.Config
}

type hookObject = *unstructured.Unstructured

// The quantities and the counter are written in ways that a cluster does not keep.
const hookProject = `package regions

project: {
	name: "arena"
	git: url: "https://git.example.com/arena/deploy.git"
	hookImage: "registry.example.com/tools/fleetgen:1.0.0"
}
regions: eu: {
	namespace: %q
	clusters: main: server: "https://eu.k8s.example.com"
}
fleets: ranked: {
	image: "registry.example.com/arena/server:%s"
	ports: game: containerPort: 7777
	replicas: 3
	resources: requests: {cpu: "0.5", memory: "1024Mi"}
	counters: rooms: {}
	%s
}
`

func (s hookStage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// generate returns the objects of one build, in the order in which Argo CD applies them.
func (s hookStage) generate(tag, fields string) (objects []hookObject) {
	s.Helper()
	dir := projecttest.Write(s, map[string]string{"project.cue": fmt.Sprintf(hookProject, s.namespace, tag, fields)})
	if output, err := exec.CommandContext(s.Context(), s.binary, "-C", dir, "generate").CombinedOutput(); err != nil {
		s.Fatalf("generate: %v\n%s", err, output)
	}
	overlay := os.DirFS(filepath.Join(dir, "out", "overlays", "eu"))
	files, err := fs.Glob(overlay, "*.yaml")
	s.must(err)
	release, err := fs.Glob(overlay, "release/*.yaml")
	s.must(err)
	files = slices.DeleteFunc(append(files, release...), func(name string) bool { return name == "kustomization.yaml" })
	for _, name := range files {
		data, err := fs.ReadFile(overlay, name)
		s.must(err)
		documents, _ := tree.ParseYAML(name, data)
		for _, document := range documents {
			o := &unstructured.Unstructured{}
			s.must(o.UnmarshalJSON(document.JSON()))
			objects = append(objects, o)
		}
	}
	slices.SortStableFunc(objects, bySyncStep)
	return objects
}

func bySyncStep(a, b hookObject) int {
	phase := func(o hookObject) int {
		return map[string]int{"PreSync": -1, "PostSync": 1}[o.GetAnnotations()[argocd.HookAnnotation]]
	}
	wave := func(o hookObject) int {
		n, _ := strconv.Atoi(o.GetAnnotations()[argocd.WaveAnnotation])
		return n
	}
	return cmp.Or(phase(a)-phase(b), wave(a)-wave(b))
}

func (s hookStage) find(objects []hookObject, kind, name string) hookObject {
	s.Helper()
	i := slices.IndexFunc(objects, func(o hookObject) bool { return o.GetKind() == kind && o.GetName() == name })
	if i < 0 {
		s.Fatalf("no %s/%s was generated", kind, name)
	}
	return objects[i]
}

func (s hookStage) resource(apiVersion, kind string) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	if kind == "Namespace" {
		return dynamic.NewForConfigOrDie(s.admin).Resource(resource)
	}
	return dynamic.NewForConfigOrDie(s.admin).Resource(resource).Namespace(s.namespace)
}

func (s hookStage) apply(o hookObject) hookObject {
	s.Helper()
	data, err := o.MarshalJSON()
	s.must(err)
	live, err := s.resource(o.GetAPIVersion(), o.GetKind()).Patch(s.Context(), o.GetName(), types.ApplyPatchType, data,
		metav1.PatchOptions{FieldManager: "test", Force: new(true), FieldValidation: "Strict"})
	s.must(err)
	return live
}

func (s hookStage) parse(format string, args ...any) hookObject {
	s.Helper()
	o := &unstructured.Unstructured{}
	s.must(yaml.Unmarshal(fmt.Appendf(nil, format, args...), o))
	return o
}

func (s hookStage) patch(kind, name, patch string, subresources ...string) {
	s.Helper()
	data, err := yaml.YAMLToJSON([]byte(patch))
	s.must(err)
	_, err = s.resource(agones.Version, kind).
		Patch(s.Context(), name, types.MergePatchType, data, metav1.PatchOptions{}, subresources...)
	s.must(err)
}

// syncUpTo applies a Job and only what Argo CD is sure to have applied before it.
func (s hookStage) syncUpTo(objects []hookObject, jobName string) hookObject {
	s.Helper()
	job := s.find(objects, "Job", jobName)
	for _, o := range objects {
		if bySyncStep(o, job) < 0 {
			s.apply(o)
		}
	}
	return s.apply(job)
}

// roll applies a build's Fleet, and makes its GameServerSet with one server in each of the
// states. The servers are named <set>-0, <set>-1 and so on.
func (s hookStage) roll(objects []hookObject, set string, states ...string) {
	s.Helper()
	fleet := s.apply(s.find(objects, "Fleet", "ranked"))
	template, _, err := unstructured.NestedMap(fleet.Object, "spec", "template")
	s.must(err)
	o := s.parse(`{apiVersion: agones.dev/v1, kind: GameServerSet,
		metadata: {name: %s, labels: {agones.dev/fleet: ranked}}, spec: {replicas: %d}}`, set, len(states))
	o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(fleet, fleet.GroupVersionKind())})
	s.must(unstructured.SetNestedMap(o.Object, template, "spec", "template"))
	s.apply(o)
	s.setStates(set, states...)
}

func (s hookStage) setStates(set string, states ...string) {
	s.Helper()
	for i, state := range states {
		s.apply(s.parse(`{apiVersion: agones.dev/v1, kind: GameServer,
  metadata: {name: %[1]s-%[2]d, labels: {agones.dev/fleet: ranked, agones.dev/gameserverset: %[1]s}},
  spec: {template: {spec: {containers: [{name: game, image: game}]}}},
  status: {state: %[3]s, counters: {rooms: {count: 1, capacity: 4}}}}`, set, i, state))
	}
	all := strings.Join(states, " ")
	s.patch("GameServerSet", set, fmt.Sprintf("status: {replicas: %d, readyReplicas: %d, allocatedReplicas: %d}",
		len(states)-strings.Count(all, "Shutdown"), strings.Count(all, "Ready"), strings.Count(all, "Allocated")), "status")
}

// wantServers requires exactly these servers of the fleet. "(marked)" follows each that a drain has marked.
func (s hookStage) wantServers(want string) {
	s.Helper()
	if got := s.servers(); got != want {
		s.Errorf("servers are %q, want %q", got, want)
	}
}

func (s hookStage) servers() string {
	s.Helper()
	list, err := s.resource(agones.Version, "GameServer").
		List(s.Context(), metav1.ListOptions{LabelSelector: agones.FleetLabel})
	s.must(err)
	var names bytes.Buffer
	for _, o := range list.Items {
		names.WriteString(" " + o.GetName())
		if o.GetLabels()[agones.DrainingLabel] == "true" && o.GetAnnotations()[agones.DrainDeadlineAnnotation] != "" {
			names.WriteString("(marked)")
		}
	}
	return strings.TrimSpace(names.String())
}
