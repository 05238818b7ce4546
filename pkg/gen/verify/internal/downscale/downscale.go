// Package downscale scales production objects down to one small node, and says what it changed.
package downscale

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// servers is the size of a test fleet: one server to allocate, and one for the roll to replace.
const servers = 2

// serviceSoakSeconds is how long a service's pod must stay ready. With no probe, a pod that crashes as it starts is
// ready for a moment.
const serviceSoakSeconds = 5

// Result is what to run in place of a target's objects.
type Result struct {
	// Instead holds what replaces each object. An empty entry is an object that does not run.
	Instead map[*manifest.Object][]*manifest.Object
	// Extra objects go in before all others.
	Extra []*manifest.Object
	// Changes has a line for each object that differs.
	Changes []string
}

type scaler struct {
	overrides *ParsedOverrides
	objects   []*manifest.Object
	// notes and images are about the object that is being scaled.
	notes, images []string
}

func (s *scaler) note(changes ...string) { s.notes = append(s.notes, changes...) }

// Apply leaves objects as they are, and returns their replacements.
func (p *ParsedOverrides) Apply(objects []*manifest.Object) Result {
	s := &scaler{overrides: p, objects: objects}
	scaled := Result{Instead: map[*manifest.Object][]*manifest.Object{}}
	record := func(o *manifest.Object) {
		if len(s.notes) > 0 {
			scaled.Changes = append(scaled.Changes, o.String()+": "+strings.Join(s.notes, "; "))
		}
		s.notes = nil
	}
	for _, o := range objects {
		s.images = nil
		scaled.Instead[o] = s.object(o)
		if len(scaled.Instead[o]) > 0 && startsPods(o, objects) {
			p.running = append(p.running, s.images...)
		}
		record(o)
	}
	for _, name := range s.undeclaredSecrets() {
		secret := s.placeholder(name, "", nil)
		scaled.Extra = append(scaled.Extra, secret)
		record(secret)
	}
	return scaled
}

var fromHelm = strings.NewReplacer("crd-install", "Sync",
	"pre-install", "PreSync", "pre-upgrade", "PreSync", "post-install", "PostSync", "post-upgrade", "PostSync")

// Phases lists when Argo CD applies an object: in Sync, unless the object is a hook of Argo CD or of Helm.
func Phases(o *manifest.Object) []string {
	ofHelm := fromHelm.Replace(o.Annotation("helm.sh/hook"))
	return argocd.Options(cmp.Or(o.Annotation(argocd.HookAnnotation), ofHelm, "Sync"))
}

func (s *scaler) object(o *manifest.Object) []*manifest.Object {
	phases := Phases(o)
	if !slices.ContainsFunc(phases, func(phase string) bool { return strings.HasSuffix(phase, "Sync") }) {
		return s.notRun("a " + strings.Join(phases, ",") + " hook is no part of a successful sync")
	}
	switch o.GroupKind().String() {
	case "Fleet.agones.dev":
		return edit(o, s.fleet)
	case "GameServer.agones.dev":
		return edit(o, func(server *agones.GameServer) { s.server(&server.Spec, o.Name) })
	case "FleetAutoscaler.autoscaling.agones.dev":
		return edit(o, s.autoscaler)
	case "Deployment.apps":
		return edit(o, func(d *appsv1.Deployment) {
			s.service(d.Name, d.Spec.Replicas, &d.Spec.MinReadySeconds, &d.Spec.Template)
		})
	case "StatefulSet.apps":
		return edit(o, func(set *appsv1.StatefulSet) {
			s.service(set.Name, set.Spec.Replicas, &set.Spec.MinReadySeconds, &set.Spec.Template)
		})
	case "DaemonSet.apps":
		return edit(o, func(set *appsv1.DaemonSet) {
			s.service(set.Name, nil, &set.Spec.MinReadySeconds, &set.Spec.Template)
		})
	case "Rollout.argoproj.io":
		return s.rollout(o)
	case "Job.batch":
		return s.job(o)
	case "CronJob.batch":
		return s.notRun("it would act at times of its own")
	case "HorizontalPodAutoscaler.autoscaling":
		return s.notRun("it would scale its workload back up")
	case "ExternalSecret.external-secrets.io", "SealedSecret.bitnami.com":
		return append([]*manifest.Object{o}, s.standIn(o)...)
	}
	return []*manifest.Object{o}
}

// startsPods is false for a workload of size 0.
func startsPods(o *manifest.Object, objects []*manifest.Object) bool {
	if o.Kind == "Fleet" {
		return Size(o, objects) > 0
	}
	return o.Node.Str("spec", "replicas") != "0"
}

func (s *scaler) notRun(why string) []*manifest.Object {
	s.note("checked but not run, as " + why)
	return nil
}

// edit changes a typed copy of o. An object that does not decode is left for the cluster to refuse.
func edit[T any](o *manifest.Object, change func(*T)) []*manifest.Object {
	typed := new(T)
	if json.Unmarshal(o.Node.JSON(), typed) != nil {
		return []*manifest.Object{o}
	}
	change(typed)
	edited := manifest.FromTyped(typed)
	edited.Origin = func(paths ...tree.Path) (*tree.Node, tree.Path) { return o.Node.Nearest(paths[0]) }
	return []*manifest.Object{edited}
}

// Size returns how many Ready servers a downscaled Fleet should reach, given the objects beside it.
func Size(fleet *manifest.Object, objects []*manifest.Object) int32 {
	replicas := fleet.Node.Str("spec", "replicas")
	autoscaled := slices.ContainsFunc(objects, func(o *manifest.Object) bool {
		return o.Kind == "FleetAutoscaler" && o.Node.Str("spec", "fleetName") == fleet.Name
	})
	switch {
	case !autoscaled && (replicas == "" || replicas == "0"):
		return 0
	case fleet.Node.Str("spec", "template", "spec", "template", "spec", "hostNetwork") == "true":
		return 1 // two would want the same ports of the one node
	}
	return servers
}

func (s *scaler) size(fleet string) int32 {
	for _, o := range s.objects {
		if o.Kind == "Fleet" && o.Name == fleet {
			return Size(o, s.objects)
		}
	}
	return servers
}

func (s *scaler) fleet(fleet *agones.Fleet) {
	if replicas, size := fleet.Spec.Replicas, s.size(fleet.Name); replicas != nil && *replicas > 0 && *replicas != size {
		s.note(fmt.Sprintf("replicas %d is %d", *replicas, size))
		*replicas = size
	}
	s.server(&fleet.Spec.Template.Spec, fleet.Name)
}

func (s *scaler) server(spec *agones.GameServerSpec, workload string) {
	for i := range spec.Ports {
		if port := &spec.Ports[i]; port.PortPolicy == agones.Static && !spec.Template.Spec.HostNetwork {
			s.note(fmt.Sprintf("Static port %d is Dynamic, as a node has only one of it", port.HostPort))
			port.PortPolicy, port.HostPort = agones.Dynamic, 0
		}
	}
	s.pod(&spec.Template.Spec, workload, &spec.Container)
}

func (s *scaler) autoscaler(autoscaler *agones.FleetAutoscaler) {
	size := s.size(autoscaler.Spec.FleetName)
	s.note(fmt.Sprintf("the %s policy is a Buffer that holds %d", autoscaler.Spec.Policy.Type, size))
	autoscaler.Spec.Policy = agones.Policy{Type: "Buffer", Buffer: &agones.BufferPolicy{
		BufferSize: intstr.FromInt32(1), MinReplicas: size, MaxReplicas: size,
	}}
	// An autoscaler that is applied before its Fleet does nothing until the next run, by default 30 seconds later.
	s.note("runs every second")
	autoscaler.Spec.Sync = &agones.Sync{Type: "FixedInterval", FixedInterval: agones.FixedInterval{Seconds: 1}}
}

func (s *scaler) service(name string, replicas, minReady *int32, template *corev1.PodTemplateSpec) {
	if *minReady != serviceSoakSeconds {
		s.note(fmt.Sprintf("minReadySeconds %d is %d", *minReady, serviceSoakSeconds))
		*minReady = serviceSoakSeconds
	}
	if replicas != nil && *replicas > 1 {
		s.note(fmt.Sprintf("replicas %d is 1", *replicas))
		*replicas = 1
	}
	s.pod(&template.Spec, name, nil)
}

// rollout runs a Rollout's pods under a Deployment, since Argo Rollouts is not installed.
func (s *scaler) rollout(o *manifest.Object) []*manifest.Object {
	if o.Node.Get("spec", "template") == nil || o.Node.Get("spec", "workloadRef") != nil {
		return s.notRun("Argo Rollouts is not installed")
	}
	s.note("runs as a Deployment")
	return edit(o, func(d *appsv1.Deployment) {
		d.TypeMeta = metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}
		d.Spec = appsv1.DeploymentSpec{Replicas: d.Spec.Replicas, Selector: d.Spec.Selector, Template: d.Spec.Template}
		s.service(d.Name, d.Spec.Replicas, &d.Spec.MinReadySeconds, &d.Spec.Template)
	})
}

func (s *scaler) job(o *manifest.Object) []*manifest.Object {
	if o.Role.InRelease() {
		return s.notRun("verify holds and rolls the fleets itself")
	}
	endless := false
	job := edit(o, func(job *batchv1.Job) {
		s.pod(&job.Spec.Template.Spec, job.Name, nil)
		endless = slices.ContainsFunc(job.Spec.Template.Spec.Containers, func(c corev1.Container) bool {
			return c.Image == standInOther
		})
	})
	if endless {
		s.notes = nil
		return s.notRun("a stand-in never completes")
	}
	return job
}
