package apiserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/agones"
)

const widgetFile = `apiVersion: v1
kind: ConfigMap
metadata: {name: not-a-crd}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
`

func widget() schema.GroupKind { return schema.GroupKind{Group: "example.com", Kind: "Widget"} }

func serveWidgets(t *testing.T) (Downloads, Pin, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path != "/acme/widgets/v1.0.0/crds/all.yaml" {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write([]byte(widgetFile))
	}))
	t.Cleanup(server.Close)
	return Downloads{BaseURL: server.URL, CacheDir: filepath.Join(t.TempDir(), "cache")},
		Pin{Repo: "acme/widgets", Tag: "v1.0.0", Path: "crds/all.yaml", SHA256: checksum([]byte(widgetFile))}, &requests
}

func TestDownloadsAreCachedAndMended(t *testing.T) {
	downloads, pin, requests := serveWidgets(t)
	read := func(wantRequests int32) {
		t.Helper()
		crds, err := downloads.Read(t.Context(), pin)
		if err != nil || len(crds) != 1 || crds[widget()] == nil || requests.Load() != wantRequests {
			t.Fatalf("got %d CRDs and %v after %d requests, want Widget after %d", len(crds), err, requests.Load(), wantRequests)
		}
	}
	read(1)
	read(1)
	if err := os.WriteFile(filepath.Join(downloads.CacheDir, pin.SHA256+".yaml"), []byte("cut short"), 0o600); err != nil {
		t.Fatal(err)
	}
	read(2)
}

func TestBadDownloadsAreNotKept(t *testing.T) {
	for want, spoil := range map[string]func(*Pin){
		"not the pinned": func(p *Pin) { p.SHA256 = checksum(nil) },
		"404 Not Found":  func(p *Pin) { p.Tag = "v2.0.0" },
	} {
		downloads, pin, _ := serveWidgets(t)
		spoil(&pin)
		if _, err := downloads.Read(t.Context(), pin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if kept, _ := os.ReadDir(downloads.CacheDir); len(kept) > 0 {
			t.Errorf("the cache holds %v", kept)
		}
	}
}

func TestEveryKnownAgonesIsPinned(t *testing.T) {
	for minor := agones.OldestMinor; minor <= agones.NewestMinor; minor++ {
		if pin, ok := agonesPin(fmt.Sprintf("1.%d.1", minor)); !ok || len(pin.SHA256) != 64 ||
			pin.Tag != fmt.Sprintf("v1.%d.0", minor) {
			t.Errorf("1.%d has the pin %+v", minor, pin)
		}
	}
}

func TestReadCRDsAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain.yaml":    widgetFile,
		"deep/crlf.YML": strings.ReplaceAll(widgetFile, "\n", "\r\n"),
		"bom.yaml":      "\ufeff" + widgetFile[strings.Index(widgetFile, "---")+4:],
		"list.json": `{"kind": "List", "items": [{"kind": "CustomResourceDefinition",
			"spec": {"group": "example.com", "names": {"kind": "Widget"}}}]}`,
		"empty-docs.yaml": "---\n# nothing\n---\n" + widgetFile + "---\n",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if crds, err := ReadCRDs(dir); err != nil || crds[widget()] == nil {
			t.Errorf("%s: got %d CRDs and %v", name, len(crds), err)
		}
	}
	if _, err := ReadCRDs(t.TempDir()); err == nil || !strings.Contains(err.Error(), "holds no CustomResourceDefinition") {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestSavedCRDsReadBack(t *testing.T) {
	downloads, pin, _ := serveWidgets(t)
	crds, err := downloads.Read(t.Context(), pin)
	dir := filepath.Join(t.TempDir(), "crds")
	if err == nil {
		err = crds.Save(dir)
	}
	if again, readErr := ReadCRDs(dir); err != nil || readErr != nil || !reflect.DeepEqual(again, crds) {
		t.Errorf("got %v, %v and %v", again, err, readErr)
	}
}
