package live

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

func TestApplication(t *testing.T) {
	const (
		ours  = `argocd.argoproj.io/tracking-id: "arena-eu:agones.dev/Fleet:games/ranked"`
		label = `labels: {app.kubernetes.io/instance: arena-eu}`
	)
	for name, c := range map[string]struct{ metadata, want string }{
		"by annotation":       {`annotations: {` + ours + `}`, "arena-eu"},
		"by label":            {label, "arena-eu"},
		"by the chart's key":  {`labels: {argocd.argoproj.io/instance: arena-eu, app.kubernetes.io/instance: x}`, "arena-eu"},
		"unmarked":            {``, ""},
		"copied from another": {`annotations: {argocd.argoproj.io/tracking-id: "arena-eu:agones.dev/Fleet:games/hub"}`, ""},
		"annotation wins":     {`labels: {app.kubernetes.io/instance: other}, annotations: {` + ours + `}`, "arena-eu"},
		"a Helm release":      {label + `, annotations: {meta.helm.sh/release-name: arena-eu}`, ""},
		"a controller's":      {label + `, ownerReferences: [{name: parent, controller: true}]`, ""},
	} {
		var object metav1.ObjectMeta
		if err := yaml.Unmarshal([]byte("{name: ranked, namespace: games, "+c.metadata+"}"), &object); err != nil {
			t.Fatal(err)
		}
		if got := Application(schema.GroupKind{Group: "agones.dev", Kind: "Fleet"}, &object); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
