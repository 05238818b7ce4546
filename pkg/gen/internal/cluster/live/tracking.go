package live

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// TrackingAnnotation is how Argo CD 3 marks an object as an Application's: APPLICATION:GROUP/KIND:NAMESPACE/NAME.
const TrackingAnnotation = "argocd.argoproj.io/tracking-id"

// Application returns the name of the Argo CD Application that deployed an object, or "".
//
// Controllers copy marks onto the objects that they make, and people copy them with kubectl. So an annotation counts
// only if it names the object that carries it, and an object that a controller owns is never an Application's.
func Application(kind schema.GroupKind, object *metav1.ObjectMeta) string {
	if metav1.GetControllerOf(object) != nil {
		return ""
	}
	if mark, ok := object.Annotations[TrackingAnnotation]; ok {
		application, self, _ := strings.Cut(mark, ":")
		if self != kind.Group+"/"+kind.Kind+":"+object.Namespace+"/"+object.Name {
			return ""
		}
		return application
	}
	// Argo CD can track by a label instead. Helm uses the same label for the name of a release.
	if object.Annotations["meta.helm.sh/release-name"] != "" {
		return ""
	}
	return cmp.Or(object.Labels["argocd.argoproj.io/instance"], object.Labels["app.kubernetes.io/instance"])
}
