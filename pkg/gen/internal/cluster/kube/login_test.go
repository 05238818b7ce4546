package kube

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// askAll asks one cluster for each user, all at once, and returns the kubeconfig's path and what failed.
func askAll(t *testing.T, token, users string, names ...string) (string, []error) {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte("{}"))
	}))
	defer server.Close()
	clusters, contexts := "clusters:\n", "contexts:\n"
	for i, user := range names {
		clusters += fmt.Sprintf("- {name: c%d, cluster: {server: '%s/%[1]d', insecure-skip-tls-verify: true}}\n",
			i, server.URL)
		contexts += fmt.Sprintf("- {name: c%d, context: {cluster: c%[1]d, user: %s}}\n", i, user)
	}
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(clusters+contexts+"users:\n"+users), 0o600); err != nil {
		t.Fatal(err)
	}
	config, err := ReadKubeconfig(path)
	if err != nil {
		t.Fatal(err)
	}
	errs := make([]error, len(names))
	var group sync.WaitGroup
	for i := range names {
		group.Go(func() {
			var client *Client
			if client, errs[i] = config.Connect(fmt.Sprint("c", i), time.Minute); errs[i] == nil {
				_, errs[i] = client.Version(t.Context())
			}
		})
	}
	group.Wait()
	return path, errs
}

func TestLoginsRunOneAtATimeAndOnceForEachUser(t *testing.T) {
	dir := t.TempDir()
	// The folder is a lock, so a login fails if another is running. The user "broken" always fails.
	script := `cd "$1"; mkdir busy || exit 1; echo "$2" >> log; sleep 0.1; rmdir busy; [ "$2" != broken ] || exit 1
		echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "t"}}'`
	users := ""
	for _, name := range []string{"a", "b", "broken"} {
		users += fmt.Sprintf("- {name: %s, user: {exec: {apiVersion: client.authentication.k8s.io/v1, "+
			"interactiveMode: Never, command: sh, args: [-c, %q, sh, %q, %[1]s]}}}\n", name, script, dir)
	}
	_, errs := askAll(t, "t", users, "a", "a", "b", "b", "broken", "broken")
	for i, err := range errs {
		if (err != nil) != (i >= 4) {
			t.Errorf("cluster %d: %v", i, err)
		}
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); len(strings.Fields(string(log))) != 3 {
		t.Errorf("three users logged in as %q", log)
	}
}

func TestAnOIDCTokenIsRefreshedOnceAndSaved(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".e30"
	var refreshes atomic.Int32
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			refreshes.Add(1)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"token_endpoint": "http://%s/token", "access_token": "a", "id_token": %q,
			"refresh_token": "second"}`, r.Host, token)
	}))
	defer issuer.Close()
	path, errs := askAll(t, token, fmt.Sprintf("- {name: u, user: {auth-provider: {name: oidc, config: "+
		"{client-id: games, refresh-token: first, idp-issuer-url: %q}}}}", issuer.URL), "u", "u", "u")
	saved, _ := os.ReadFile(path)
	if fmt.Sprint(errs) != "[<nil> <nil> <nil>]" || refreshes.Load() != 1 || !strings.Contains(string(saved), "second") {
		t.Errorf("got %v after %d refreshes, and saved\n%s", errs, refreshes.Load(), saved)
	}
}
