// Package clustertest deploys a project to a real API server, and writes there what Argo CD and Agones would.
package clustertest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
)

// Stage is one test's project, in a git repository. Its methods end the test if they fail.
type Stage struct {
	*testing.T
	Project *gen.Project
	Server  *apiserver.Server
	Client  *kube.Client
	// Namespace and Application are those of the cluster eu/main.
	Namespace, Application string
}

// Europe is the input for a region eu on the test's API server. In any input, SERVER stands for that server's address.
const Europe = `regions: eu: clusters: main: server: "SERVER"` + "\n"

var stages atomic.Int32

// New commits and deploys a project, whose name no other test has.
func New(t *testing.T, server *apiserver.Server, input string) *Stage {
	t.Helper()
	name := fmt.Sprint("game", stages.Add(1))
	s := &Stage{T: t, Server: server, Namespace: name + "-eu", Application: name + "-eu-main"}
	var err error
	s.Client, err = kube.New(server.Config)
	s.Must(err)
	s.Project = gentest.Project(t, map[string]string{"project.cue": fmt.Sprintf(
		"package regions\nproject: {name: %q, git: {url: %q, revision: \"main\"}, hookImage: *%q | string}",
		name, GitURL, "r.example.com/fleetgen:1")})
	s.Git("init", "--quiet", "--initial-branch=main")
	s.Commit(input)
	s.Deploy()
	return s
}

// GitURL is the address that the project gives Argo CD. Nothing connects to it.
const GitURL = "https://git.example.com/game.git"

// Must ends the test on an error.
func (s *Stage) Must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Git runs git in the project.
func (s *Stage) Git(args ...string) string {
	s.Helper()
	return projecttest.Git(s.T, s.Project.Root, args...)
}

// Generate replaces the input and generates, even if that drops a Fleet.
func (s *Stage) Generate(input string) {
	s.Helper()
	text := "package regions\n" + strings.ReplaceAll(input, "SERVER", s.Server.Config.Host)
	s.Must(os.WriteFile(filepath.Join(s.Project.Root, "regions/input.cue"), []byte(text), 0o600))
	result, err := s.Project.Generate(s.Context(), gen.GenerateOptions{AllowDisruption: true})
	if err != nil || result.Findings.HasErrors() {
		s.Fatalf("generate: %v %+v", err, result)
	}
}

// Commit generates and commits, and returns the commit's id.
func (s *Stage) Commit(input string) string {
	s.Helper()
	s.Generate(input)
	return projecttest.Commit(s.T, s.Project.Root)
}

// Objects returns what out/ deploys to eu/main.
func (s *Stage) Objects() []*manifest.Object {
	s.Helper()
	deployed, err := gen.ReadOutput(os.DirFS(filepath.Join(s.Project.Root, "out")))
	s.Must(err)
	for _, target := range deployed.Targets {
		if target.Application == s.Application {
			return target.Objects
		}
	}
	return nil
}

// Deploy applies the objects of eu/main with Argo CD's tracking mark: all but the hooks, or those that pass a filter.
// It prunes nothing.
func (s *Stage) Deploy(only ...func(*manifest.Object) bool) {
	s.Helper()
	s.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, s.Namespace)
	for _, o := range s.Objects() {
		if len(only) == 0 && o.Annotation(argocd.HookAnnotation) == "" || len(only) > 0 && only[0](o) {
			s.Track(s.Apply("%s", o.Node.JSON()), s.Application)
		}
	}
}

// Object is a live object.
type Object struct {
	*manifest.Object
	Path string
}

// Apply applies an object that is written in YAML, in the stage's namespace unless it names another.
func (s *Stage) Apply(format string, args ...any) Object {
	s.Helper()
	documents, err := tree.ParseYAML("object", fmt.Appendf(nil, format, args...))
	s.Must(err)
	o := manifest.FromNode(documents[0])
	resource, err := s.Client.Find(s.Context(), o.APIVersion, o.Kind, cmp.Or(o.Namespace, s.Namespace))
	s.Must(err)
	s.Must(s.Client.ApplyServerSide(s.Context(), resource, o.Name, o.Node.JSON(), kube.Write{}))
	return Object{o, resource.Path(o.Name)}
}

// Track marks an object as an Application's.
func (s *Stage) Track(o Object, application string) {
	s.Helper()
	s.Patch(o.Path, `metadata: {annotations: {%s: "%s:%s/%s:%s/%s"}}`,
		live.TrackingAnnotation, application, o.GroupKind().Group, o.Kind, s.Namespace, o.Name)
}

// Patch sends a merge patch that is written in YAML.
func (s *Stage) Patch(path, format string, args ...any) {
	s.Helper()
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	s.Must(err)
	s.Must(s.Client.MergePatch(s.Context(), path, patch))
}

// Path returns the URL path of an object in the stage's namespace, or of what is named below it.
func (s *Stage) Path(apiVersion, plural string, name ...string) string {
	return kube.Resource{APIVersion: apiVersion, Plural: plural, Namespace: s.Namespace}.Path(name...)
}

// Get reads the object at a path. It returns nil if there is none.
func (s *Stage) Get(path string) *tree.Node {
	s.Helper()
	n, err := kube.Call[*tree.Node](s.Context(), s.Client, kube.Request{Verb: "GET", Path: path})
	if !apierrors.IsNotFound(err) {
		s.Must(err)
	}
	return n
}
