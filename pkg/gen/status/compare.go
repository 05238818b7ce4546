package status

import (
	"cmp"
	"encoding/json"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	// clusterDefault matches PATH=VALUE for what Kubernetes or Agones fills in where a spec has nothing.
	clusterDefault = regexp.MustCompile(`(^|\.)(` +
		`scheduling=Packed|order=Ascending|sync\.type=FixedInterval|fixedInterval\.seconds=30|function=scale|` +
		`immutableReplicas=1|capacity=1000|` +
		`strategy\.type=RollingUpdate|max(Surge|Unavailable)=25%|revisionHistoryLimit=10|progressDeadlineSeconds=600|` +
		`dnsPolicy=ClusterFirst|restartPolicy=Always|schedulerName=default-scheduler|securityContext=|` +
		`terminationGracePeriodSeconds=30|serviceAccount=.*|` +
		`imagePullPolicy=IfNotPresent|terminationMessagePath=/dev/termination-log|terminationMessagePolicy=File|` +
		`protocol=TCP|scheme=HTTP|httpGet\.path=/|grpc\.service=|` +
		`timeoutSeconds=1|periodSeconds=10|successThreshold=1|failureThreshold=3|fieldRef\.apiVersion=v1|` +
		`defaultMode=420|expirationSeconds=3600|hostPath\.type=|volumeMode=Filesystem|pullPolicy=\w+)$`)
	// perhapsNotFromGit matches a default that depends on an earlier image, and the mark of `kubectl rollout restart`.
	perhapsNotFromGit = regexp.MustCompile(`(imagePullPolicy|/restartedAt)$`)
)

// difference returns the path of a field in which a live spec differs from the wanted one, or "".
//
// A field that only the cluster has is one that git has dropped, unless it is a default. Where the live object records
// the spec that was last applied, a field that is not in that record came from a controller, and does not count.
func difference[Spec any](wanted, live Spec, object *metav1.ObjectMeta) (first string) {
	var last struct{ Spec *Spec }
	_ = json.Unmarshal([]byte(object.Annotations[corev1.LastAppliedConfigAnnotation]), &last) // there may be none
	want, applied := asObject(wanted), map[string]bool{}
	if last.Spec != nil {
		diff.EachDifference(want, asObject(last.Spec), func(path tree.Path, _, _ *tree.Node) {
			applied[path.String()] = true
		})
	}
	diff.EachDifference(want, asObject(live), func(at tree.Path, inGit, inCluster *tree.Node) {
		path := at.String()
		fromGit := applied[path] || last.Spec == nil && !perhapsNotFromGit.MatchString(path)
		if inGit != nil || fromGit && !clusterDefault.MatchString(path+"="+inCluster.Text) {
			first = cmp.Or(first, path)
		}
	})
	return first
}

// asObject goes by way of an API type's JSON, so that both sides spell quantities, times and zero values alike.
func asObject(spec any) *manifest.Object {
	n := &tree.Node{}
	data, _ := json.Marshal(spec) // API types always encode, and decode again
	_ = json.Unmarshal(data, n)
	return manifest.FromNode(n)
}
