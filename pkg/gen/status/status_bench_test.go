package status_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/status"
)

// BenchmarkServers reads a cluster whose GameServers are 8 KB each, as real ones with their managed fields are.
// The memory that it reports is the process's, so it includes the stand-in for the API server.
func BenchmarkServers(b *testing.B) {
	for _, servers := range []int{2_000, 20_000} {
		b.Run(strconv.Itoa(servers), func(b *testing.B) {
			cluster := httptest.NewServer(pagesOfServers(servers))
			defer cluster.Close()
			p := gentest.Generated(b, map[string]string{"project.cue": `package regions
				project: {name: "arena", git: url: "https://git.example.com/arena.git", hookImage: "r.example.com/fleetgen:1"}
				regions: eu: clusters: main: {server: "https://eu.example.com", context: "eu"}
				fleets: ranked: {image: "r.example.com/server:1", ports: game: containerPort: 7777, replicas: 2}`})
			options := status.Options{Kubeconfig: filepath.Join(b.TempDir(), "config"), Timeout: 10 * time.Minute}
			kubeconfig := `{clusters: [{name: eu, cluster: {server: %q}}], contexts: [{name: eu, context: {cluster: eu}}]}`
			err := os.WriteFile(options.Kubeconfig, fmt.Appendf([]byte("---\n"), kubeconfig, cluster.URL), 0o600)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				report, _, err := status.Run(b.Context(), p, options)
				if err != nil || report.Fleets[0].Allocated != servers {
					b.Fatalf("got %+v and %v", report, err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
		})
	}
}

// pagesOfServers serves that many Allocated servers, and no other object.
func pagesOfServers(total int) http.HandlerFunc {
	server := `{"metadata": {"labels": {"agones.dev/fleet": "ranked"}, "annotations": {"a": "` +
		strings.Repeat("x", 8<<10) + `"}}, "status": {"state": "Allocated"}},`
	return func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.Atoi(r.FormValue("continue"))
		limit, _ := strconv.Atoi(r.FormValue("limit"))
		end, next := min(total, start+cmp.Or(limit, total)), ""
		if !strings.HasSuffix(r.URL.Path, "/gameservers") {
			end = start
		} else if end < total {
			next = strconv.Itoa(end)
		}
		items := strings.TrimSuffix(strings.Repeat(server, end-start), ",")
		_, _ = fmt.Fprintf(w, `{"metadata": {"continue": %q}, "items": [%s]}`, next, items)
	}
}
