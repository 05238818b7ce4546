package kube

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
)

type named struct{ Metadata struct{ Name string } }

// diary notes what a watch reports, and ends the watch at the first deletion.
type diary struct {
	lines []string
	stop  context.CancelFunc
}

func (d *diary) Listed(all []named) { d.lines = append(d.lines, fmt.Sprint("listed ", len(all))) }
func (d *diary) Connected(error)    {}
func (d *diary) Changed(object named, deleted bool) {
	if d.lines = append(d.lines, object.Metadata.Name); deleted {
		d.stop()
	}
}

func TestAWatchResumesAfterABreakAndListsAgainWhenItMust(t *testing.T) {
	lists := []string{"1", "7"}
	answers := map[string]string{
		"1": `{"type": "ADDED", "object": {"metadata": {"name": "a", "resourceVersion": "2"}}}
			{"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": "3"}}} {"type": "cut sho`,
		"3": `{"type": "MODIFIED", "object": {"metadata": {"name": "b", "resourceVersion": "4"}}}
			{"type": "ERROR", "object": {"reason": "Expired", "code": 410}}`,
		"7": `{"type": "DELETED", "object": {"metadata": {"name": "c", "resourceVersion": "8"}}}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("watch") != "" {
			_, _ = fmt.Fprint(w, answers[r.FormValue("resourceVersion")])
			return
		}
		_, _ = fmt.Fprintf(w, `{"metadata": {"resourceVersion": %q}, "items": [{}]}`, lists[0])
		lists = lists[1:]
	}))
	defer server.Close()
	client, err := New(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	d := &diary{stop: stop}
	Watch(ctx, client, Core("pods", "games"), d)
	if got := strings.Join(d.lines, ", "); got != "listed 1, a, b, listed 1, c" {
		t.Errorf("got %s", got)
	}
}
