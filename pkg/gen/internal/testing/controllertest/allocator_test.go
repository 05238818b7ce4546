//go:build controllers && linux

package controllertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// serveChart serves testdata/chart as a Helm repository, and returns its address.
func serveChart(t *testing.T) string {
	dir := t.TempDir()
	for _, args := range [][]string{{"package", "testdata/chart", "--destination", dir}, {"repo", "index", dir}} {
		if output, err := exec.Command("helm", args...).CombinedOutput(); err != nil {
			t.Fatalf("helm %s: %v\n%s", args[0], err, output)
		}
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAllocatorSecretsFollowTheirValues(t *testing.T) {
	s := suite.New(t, fmt.Sprintf(`project: installAgones: repoURL: %q`, serveChart(t)), `fleets: game: trial: false`)
	push := func(values string) { s.Push("project: installAgones: values: agones: allocator: " + values) }
	secret := func(name string) string {
		return s.Kubectl("--namespace=agones-system", "get", "secret", name, "--ignore-not-found",
			`--output=go-template={{range $key, $value := .data}}{{$key}}={{base64decode $value}};{{end}}`)
	}
	holds := func(name, text string) func() bool {
		return func() bool { return strings.Contains(secret(name), text) }
	}
	s.Push()
	s.Eventually("the chart has made a certificate", holds("allocator-tls", " for ;"))

	for _, address := range []string{"203.0.113.7", "203.0.113.8", "203.0.113.7"} {
		push(fmt.Sprintf("service: loadBalancerIP: %q", address))
		s.Eventually("the certificate is for "+address, holds("allocator-tls", " for "+address))
	}
	certificate := secret("allocator-tls")
	authority, _, _ := strings.Cut(strings.TrimPrefix(certificate, "tls.crt="), " ")
	s.Eventually("its authority is published", holds("allocator-tls-ca", authority))
	push("replicas: 2")
	s.Throughout(15*time.Second, "a new render leaves the certificate alone", holds("allocator-tls", certificate))
}
