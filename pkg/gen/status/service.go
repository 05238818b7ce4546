package status

import (
	"cmp"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// service is the fields that status reads of a Deployment or an Argo Rollout.
type service struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas                *int                   `json:"replicas"`
		Selector                *metav1.LabelSelector  `json:"selector"`
		Template                corev1.PodTemplateSpec `json:"template"`
		Strategy                *tree.Node             `json:"strategy"`
		MinReadySeconds         int                    `json:"minReadySeconds,omitempty"`
		ProgressDeadlineSeconds *int                   `json:"progressDeadlineSeconds"`
		RevisionHistoryLimit    *int                   `json:"revisionHistoryLimit"`
	} `json:"spec"`
	Status struct {
		// ObservedGeneration is a number in a Deployment, and a string in a Rollout.
		ObservedGeneration intstr.IntOrString `json:"observedGeneration"`
		Replicas           int                `json:"replicas"`
		UpdatedReplicas    int                `json:"updatedReplicas"`
		ReadyReplicas      int                `json:"readyReplicas"`
		AvailableReplicas  int                `json:"availableReplicas"`
		// Only a Rollout has a Phase and a Message.
		Phase      string                             `json:"phase"`
		Message    string                             `json:"message"`
		Conditions []struct{ Reason, Message string } `json:"conditions"`
	} `json:"status"`
}

func (s *service) image() string {
	if containers := s.Spec.Template.Spec.Containers; len(containers) > 0 {
		return containers[0].Image
	}
	return ""
}

func (s *service) size() int { return *cmp.Or(s.Spec.Replicas, new(1)) }

// wantedService is a service of out/. An autoscaled one has no size to compare.
type wantedService struct {
	kind string
	*service
	autoscaled bool
	needs      []manifest.Resource
}

// judgeService compares a live service, which may be nil, with out/.
func judgeService(want wantedService, have *service) Workload {
	kind := want.kind
	w := Workload{Kind: kind, Name: want.Name, Image: want.image()}
	if have == nil {
		w.State, w.Reason = Missing, "the cluster has no such "+kind
		return w
	}
	w.Ready = have.Status.ReadyReplicas
	w.Builds = []Build{{Image: have.image(), Wanted: have.image() == w.Image, Ready: w.Ready}}
	spec := want.Spec
	spec.Replicas, spec.Selector = have.Spec.Replicas, have.Spec.Selector // a Rollout's controller adds to the selector
	path := difference(spec, have.Spec, &have.ObjectMeta)
	switch {
	case have.image() != want.image():
		w.State, w.Reason = Behind, "the "+kind+" still has "+have.image()
	case path != "":
		w.State, w.Reason = Behind, "the "+kind+" differs at "+path
	case !want.autoscaled && want.Spec.Replicas != nil && have.size() != want.size():
		w.State, w.Reason = Behind, fmt.Sprintf("it has replicas: %d, and out/ says %d", have.size(), want.size())
	default:
		w.State = Rolling
		w.Reason, w.Failed = have.progress()
	}
	if w.Reason == "" {
		w.State = Current
	}
	return w
}

// progress says what a service's roll still lacks, or returns "".
func (s *service) progress() (lacks string, failed bool) {
	status := s.Status
	if status.ObservedGeneration.String() != strconv.FormatInt(s.Generation, 10) {
		return "its controller has not seen the change yet", false
	}
	for _, condition := range status.Conditions {
		if condition.Reason == "ProgressDeadlineExceeded" {
			return "it has failed: " + condition.Message, true
		}
	}
	switch {
	case status.Phase == "Degraded":
		return "it has failed: " + status.Message, true
	case status.Phase != "" && status.Phase != "Healthy":
		return status.Phase + ": " + status.Message, false
	case status.Phase == "Healthy":
		return "", false
	case status.UpdatedReplicas < max(s.size(), status.Replicas), status.AvailableReplicas < s.size():
		return fmt.Sprintf("%d of %d pods are new, and %d available",
			status.UpdatedReplicas, max(s.size(), status.Replicas), status.AvailableReplicas), false
	}
	return "", false
}
