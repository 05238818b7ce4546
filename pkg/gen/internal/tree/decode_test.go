package tree

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func parseOne(t *testing.T, text string) *Node {
	t.Helper()
	docs, err := ParseYAML("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

func TestDecodeReportsEveryMistakeAtItsLine(t *testing.T) {
	var pod corev1.PodSpec
	var got []string
	for _, p := range Decode(parseOne(t, `hostnetwork: true
containers:
- name: 012
  ports: [{containerPort: 5000000000}, {containerPort: 1.5}]
  resources: {limits: {memory: 1GB}}
  args: one
`), &pod) {
		got = append(got, fmt.Sprintf("%d %s: %s", p.Node.Pos.Line, p.Node.Path(), p.Message))
	}
	want := []string{
		`1 hostnetwork: unknown field "hostnetwork"`,
		`3 containers[0].name: want a string, got the number 10`,
		`4 containers[0].ports[0].containerPort: 5000000000 does not fit in 32 bits`,
		`4 containers[0].ports[1].containerPort: want a whole number, got 1.5`,
		`5 containers[0].resources.limits.memory: "1GB" is not a quantity`,
		`6 containers[0].args: want a list, got "one"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEncodeKeepsWhatMattersAndNoMore(t *testing.T) {
	var pod corev1.PodTemplateSpec
	Decode(parseOne(t, `
metadata: {creationTimestamp: null, labels: {}}
spec:
  automountServiceAccountToken: false
  hostNetwork: false
  volumes: [{name: v, emptyDir: {}}]
  containers: [{name: a, resources: {limits: {cpu: 0.5}},
    livenessProbe: {tcpSocket: {port: 80}}, env: [{name: E, value: ""}]}]
`), &pod)
	want := `{"spec":{"volumes":[{"name":"v","emptyDir":{}}],` +
		`"containers":[{"name":"a","env":[{"name":"E"}],"resources":{"limits":{"cpu":"500m"}},` +
		`"livenessProbe":{"tcpSocket":{"port":80}}}],"automountServiceAccountToken":false}}`
	if got := string(Encode(&pod).JSON()); got != want {
		t.Errorf("got %s", got)
	}
}
