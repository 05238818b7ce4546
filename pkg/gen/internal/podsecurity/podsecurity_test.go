package podsecurity

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
)

func TestViolationsNameWhatTheLevelForbids(t *testing.T) {
	judge := func(level api.Level, pod corev1.PodSpec) string {
		return Violations(level, api.LatestVersion(), &metav1.ObjectMeta{}, pod)
	}
	if got := judge(api.LevelBaseline, corev1.PodSpec{HostNetwork: true}); !strings.Contains(got, "hostNetwork=true") {
		t.Errorf("baseline on the host's network: %q", got)
	}
	if got := judge(api.LevelPrivileged, corev1.PodSpec{HostNetwork: true}); got != "" {
		t.Errorf("privileged refuses the host's network: %q", got)
	}
	if got := judge(api.LevelRestricted, corev1.PodSpec{Volumes: []corev1.Volume{{Name: "scratch"}}}); got != "" {
		t.Errorf("restricted refuses a volume that becomes an emptyDir: %q", got)
	}
}
