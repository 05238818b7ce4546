package kube

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const contexts = `
clusters:
- {name: eu, cluster: {server: "https://EU.example.com:443/"}}
- {name: us, cluster: {server: "https://us.example.com"}}
- {name: tunnel-a, cluster: {server: "https://localhost:6443", certificate-authority-data: YQ==}}
- {name: tunnel-b, cluster: {server: "https://localhost:6443", certificate-authority-data: Yg==}}
contexts:
- {name: eu, context: {cluster: eu}}
- {name: us-admin, context: {cluster: us}}
- {name: us-viewer, context: {cluster: us}}
- {name: a, context: {cluster: tunnel-a}}
- {name: b, context: {cluster: tunnel-b}}
- {name: dangling, context: {cluster: gone}}
current-context: us-viewer
`

func TestContextIsNeverAFallback(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(contexts), 0o600); err != nil {
		t.Fatal(err)
	}
	config, err := ReadKubeconfig(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ named, server, want, refusal string }{
		{server: "https://eu.example.com", want: "eu"},
		{server: "https://us.example.com", want: "us-viewer"},
		{named: "us-admin", server: "https://kubernetes.default.svc", want: "us-admin"},
		{server: "https://ap.example.com", refusal: "no context whose server is https://ap.example.com"},
		{named: "europe", server: "https://eu.example.com", refusal: `no context named "europe"`},
		{server: "https://localhost:6443", refusal: "may be different clusters"},
	} {
		got, err := config.Context(c.named, c.server)
		if got != c.want || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v gave %q and %v", c, got, err)
		}
	}
	for _, name := range []string{"", "dangling"} {
		if _, err := config.Connect(name, time.Second); err == nil {
			t.Errorf("the context %q connects somewhere", name)
		}
	}
}

func TestWithinDoesNotWaitForACallThatIgnoresItsDeadline(t *testing.T) {
	_, err := Within(t.Context(), time.Millisecond, func(context.Context) (int, error) {
		<-t.Context().Done()
		return 0, nil
	})
	if err == nil || !strings.Contains(err.Error(), "no full answer within 1ms") {
		t.Errorf("got %v", err)
	}
}
