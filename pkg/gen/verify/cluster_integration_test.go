//go:build integration

package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

// cluster is a real API server, with the test playing the kubelet, the controllers and Agones's allocation API.
type cluster struct {
	*run
	// url serves the API server and the allocation API together.
	url string
	// settle has the controllers act on everything that is there now.
	settle func()
}

func startCluster(t *testing.T) *cluster {
	server := apiservertest.Start(t, "Fleet", "FleetAutoscaler", "GameServer", "GameServerSet")
	c := &cluster{run: newRun("", Options{})}
	must(0, c.connect(server.Config))
	must(0, c.addSDKRole(t.Context()))

	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(server.Config.Host)))
	proxy.Transport, proxy.ErrorLog = must(rest.TransportFor(server.Config)), log.New(io.Discard, "", 0)
	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	mux.HandleFunc("GET /apis/"+allocationVersion, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w,
			`{"resources":[{"name":"gameserverallocations","kind":"GameServerAllocation","namespaced":true}]}`)
	})
	mux.HandleFunc("POST /apis/"+allocationVersion+"/namespaces/{namespace}/gameserverallocations", c.serveAllocation)
	front := httptest.NewServer(mux)
	t.Cleanup(front.Close)
	c.url = front.URL

	kubelet := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/mute") {
			http.Error(w, "no log", http.StatusInternalServerError)
			return
		}
		_, _ = fmt.Fprintf(w, "kubelet served %s previous=%s\n", r.URL.Path, r.URL.Query().Get("previous"))
	}))
	t.Cleanup(kubelet.Close)
	c.put(fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: node}, status: {
		capacity: {cpu: "2", memory: 7Gi}, conditions: [{type: Ready, status: "True"}],
		addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}`,
		kubelet.Listener.Addr().(*net.TCPAddr).Port))
	c.put(`{apiVersion: v1, kind: Namespace, metadata: {name: agones-system}}`)
	for _, name := range []string{"agones-controller", "agones-extensions"} {
		c.put(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: ` + name +
			`, namespace: agones-system}, spec: {selector: {matchLabels: {a: b}},
			template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c}]}}}}`)
	}
	return c
}

// put writes objects with their status, in the namespace games unless they name another.
func (c *cluster) put(text string) {
	ctx := context.Background()
	c.target.Namespace = "games"
	for _, o := range parse(strings.ReplaceAll(text, "\t", " ")) {
		resource := must(c.client.Find(ctx, o.APIVersion, o.Kind, c.namespaceOf(o)))
		must(0, c.client.ApplyServerSide(ctx, resource, o.Name, o.Node.JSON(), kube.Write{}))
		if status := o.Node.Get("status"); status != nil && o.Kind != "GameServer" {
			must(0, c.client.MergePatch(ctx, resource.Path(o.Name, "status"), fmt.Appendf(nil, `{"status":%s}`, status.JSON())))
		}
	}
}

func list[T any](c *cluster, resource kube.Resource) []T {
	return must(kube.List[T](context.Background(), c.client, resource))
}

// patch lets a write fail, as the object may have just been deleted.
func (c *cluster) patch(path, format string, args ...any) {
	_ = c.client.MergePatch(context.Background(), path, fmt.Appendf(nil, format, args...))
}

func (c *cluster) serveAllocation(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Spec struct {
			Selectors []struct{ MatchLabels map[string]string }
		}
	}
	must(0, json.NewDecoder(r.Body).Decode(&request))
	servers := agonesResource("gameservers", r.PathValue("namespace"))
	for _, server := range list[agones.GameServer](c, servers) {
		if server.Status.State == "Ready" &&
			server.Labels[agones.FleetLabel] == request.Spec.Selectors[0].MatchLabels[agones.FleetLabel] {
			c.patch(servers.Path(server.Name), `{"status":{"state":"Allocated"}}`)
			_, _ = fmt.Fprintf(w, `{"status":{"state":"Allocated","gameServerName":%q}}`, server.Name)
			return
		}
	}
	_, _ = io.WriteString(w, `{"status":{"state":"UnAllocated"}}`)
}

// script says how the controllers behave. A nil function is the healthy way.
type script struct {
	// start is called once for each new Fleet, and roll once for each new build.
	start, roll func(c *cluster, fleet agones.Fleet)
	agonesDown  bool
}

const podSpec = `spec: {containers: [{name: game, image: game}]}`

func (c *cluster) putSet(fleet agones.Fleet, build string, ready int) {
	c.put(fmt.Sprintf(`{apiVersion: agones.dev/v1, kind: GameServerSet,
		metadata: {name: %s-%s, namespace: %s, labels: {agones.dev/fleet: %[1]s}},
		spec: {replicas: 1, template: {metadata: {annotations: {%[4]s: %[5]q}}, spec: {template: {%[6]s}}}},
		status: {readyReplicas: %[7]d}}`,
		fleet.Name, build, fleet.Namespace, rollAnnotation, strings.TrimPrefix(build, "old"), podSpec, ready))
}

func (c *cluster) putServer(fleet agones.Fleet, state string) {
	c.put(fmt.Sprintf(`{apiVersion: agones.dev/v1, kind: GameServer,
		metadata: {name: %s-a, namespace: %s, labels: {agones.dev/fleet: %[1]s}},
		spec: {template: {%[3]s}}, status: {state: %[4]s}}`, fleet.Name, fleet.Namespace, podSpec, state))
}

func healthyStart(c *cluster, fleet agones.Fleet) {
	c.putServer(fleet, "Ready")
	c.putSet(fleet, "old", 2)
	c.patch(agonesResource("fleets", fleet.Namespace).Path(fleet.Name, "status"),
		`{"status":{"replicas":2,"readyReplicas":2}}`)
}

func healthyRoll(c *cluster, fleet agones.Fleet) {
	c.putSet(fleet, "new", 1)
	c.putSet(fleet, "old", 0)
}

// control plays the controllers until the test ends, and then empties the cluster.
func (c *cluster) control(t *testing.T, s script) {
	if s.start == nil {
		s.start = healthyStart
	}
	if s.roll == nil {
		s.roll = healthyRoll
	}
	var turn sync.Mutex
	seen := map[string]bool{}
	c.settle = func() {
		turn.Lock()
		defer turn.Unlock()
		c.reconcile(s, seen)
	}
	c.settle()
	var running sync.WaitGroup
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			c.settle()
		}
	})
	t.Cleanup(func() {
		running.Wait()
		c.empty("agones-system", "v1 pods", "v1 events")
		c.removeNamespace("games")
		c.patch(kube.Core("nodes", "").Path("node", "status"), `{"status":{"conditions":[{"type":"Ready","status":"True"}]}}`)
	})
}

func (c *cluster) reconcile(s script, seen map[string]bool) {
	first := func(key string) bool {
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	for _, d := range list[appsv1.Deployment](c, kube.Resource{APIVersion: "apps/v1", Plural: "deployments"}) {
		ready := *d.Spec.Replicas
		if first(string(d.UID)) {
			if s.agonesDown {
				ready = 0
			}
			c.patch(kube.Resource{APIVersion: "apps/v1", Plural: "deployments", Namespace: d.Namespace}.Path(d.Name, "status"),
				`{"status":{"replicas":%d,"readyReplicas":%[1]d,"availableReplicas":%[1]d}}`, ready)
		}
	}
	for _, fleet := range list[agones.Fleet](c, agonesResource("fleets", "")) {
		switch {
		case first(string(fleet.UID)):
			s.start(c, fleet)
		case fleet.Spec.Template.Annotations[rollAnnotation] != "" && first(string(fleet.UID)+" rolled"):
			s.roll(c, fleet)
		}
	}
	for _, namespace := range list[corev1.Namespace](c, kube.Core("namespaces", "")) {
		if namespace.DeletionTimestamp != nil && first(string(namespace.UID)) {
			c.removeNamespace(namespace.Name)
		}
	}
}

func (c *cluster) removeNamespace(name string) {
	c.empty(name, "v1 pods", "v1 events", "v1 secrets", "v1 services", "v1 serviceaccounts", "apps/v1 deployments",
		rbacVersion+" rolebindings",
		"agones.dev/v1 fleets", "agones.dev/v1 gameservers", "agones.dev/v1 gameserversets",
		"autoscaling.agones.dev/v1 fleetautoscalers", "external-secrets.io/v1 externalsecrets")
	_ = c.deleteNamespace(context.Background(), name)
}

func (c *cluster) empty(namespace string, resources ...string) {
	for _, resource := range resources {
		version, plural, _ := strings.Cut(resource, " ")
		_, _ = c.client.Do(context.Background(), kube.Request{
			Verb: "DELETE", Path: kube.Resource{APIVersion: version, Plural: plural, Namespace: namespace}.Path(),
			Query: url.Values{"gracePeriodSeconds": {"0"}},
		})
	}
}
