package render

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// trial renders what tries a new template on one server before the Fleet gets it: a second Fleet, which is empty
// between trials, and the Jobs that run the trial.
//
// The server belongs to a Fleet because an allocation can take any Ready server. Agones keeps an Allocated server
// when its Fleet scales down, so the end of a trial never ends a match.
func (c *cluster) trial(f *model.Fleet, fleet *agones.Fleet) []*manifest.Object {
	trial := &agones.Fleet{
		TypeMeta: typeMeta(agones.Version, "Fleet"),
		ObjectMeta: c.meta(model.Metadata{
			Name:        manifest.TrialName(f.Name),
			Labels:      map[string]string{manifest.TrialLabel: f.Name},
			Annotations: map[string]string{manifest.HoldSyncAnnotation: "false"},
		}, f.FirstWave()),
		Spec: agones.FleetSpec{
			Scheduling: fleet.Spec.Scheduling,
			Strategy:   appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
			Template:   trialTemplate(f, fleet.Spec.Template),
		},
	}
	protect(trial.Annotations)
	return append([]*manifest.Object{traced(trial, trialOrigin(f))}, c.trialJobs(f, trial)...)
}

// trialTemplate copies a template without its labels, so that no selector for the fleet matches the trial.
func trialTemplate(f *model.Fleet, template agones.GameServerTemplateSpec) agones.GameServerTemplateSpec {
	template.ObjectMeta = metav1.ObjectMeta{
		Labels:      map[string]string{manifest.TrialLabel: f.Name, manifest.TemplateLabel: template.Digest()},
		Annotations: template.Annotations,
	}
	pod := &template.Spec.Template
	pod.Labels = map[string]string{}
	maps.Copy(pod.Labels, f.TrialPodLabels)
	pod.Labels[manifest.TrialLabel], pod.Labels[manifest.ComponentLabel] = f.Name, manifest.TrialComponent

	// Agones deletes a crashed pod at once. This puts the end of its log in its status, which the trial records.
	pod.Spec.Containers = slices.Clone(pod.Spec.Containers)
	for i := range pod.Spec.Containers {
		policy := &pod.Spec.Containers[i].TerminationMessagePolicy
		*policy = cmp.Or(*policy, corev1.TerminationMessageFallbackToLogsOnError)
	}
	return template
}

func trialOrigin(f *model.Fleet) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		return routes{
			{"spec.template.spec.template.metadata.labels", at(f.Source, "trialPodLabels")},
			{"spec.template.metadata.labels", nearest(f.Source, "name")},
			{"metadata.labels", nearest(f.Source, "name")},
			{"", fleetOrigin(f)},
		}.origin(f.Source)(path)
	}
}
