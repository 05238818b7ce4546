package downscale

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const production = `
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: ranked}
spec:
  replicas: 40
  template:
    spec:
      container: game
      ports: [{name: game, portPolicy: Static, hostPort: 7777, containerPort: 7777}]
      template:
        spec:
          nodeSelector: {pool: games}
          priorityClassName: games
          terminationGracePeriodSeconds: 3600
          imagePullSecrets: [{name: registry}]
          initContainers: [{name: maps, image: example.com/maps:1}]
          containers:
          - {name: logs, image: example.com/logs:1, readinessProbe: {tcpSocket: {port: 80}}}
          - name: game
            image: example.com/server:1
            args: [--production]
            ports: [{containerPort: 9100, hostPort: 9100}]
            env:
            - {name: MODE, value: ranked}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: bundle, key: token}}}
            resources: {requests: {cpu: 10m},
              limits: {cpu: "4", memory: 8Gi, ephemeral-storage: 10Gi, nvidia.com/gpu: "1"}}
---
{apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: ranked}, spec: {fleetName: ranked}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: draining}
spec: {replicas: 0, template: {spec: {template: {spec: {containers: [{name: game, image: example.com/server:0}]}}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue}
spec: {replicas: 9, template: {spec: {containers: [{name: queue, image: example.com/queue:1}]}}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: queue}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate},
  spec: {template: {spec: {containers: [{name: job, image: example.com/job:1}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: alert, annotations: {argocd.argoproj.io/hook: SyncFail}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: wipe, annotations: {helm.sh/hook: pre-delete}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: queue}, imagePullSecrets: [{name: mirror}]}
---
{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: vault},
  spec: {target: {name: bundle}, dataFrom: [{extract: {key: k}}]}}
---
{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: motd},
  spec: {target: {manifest: {kind: ConfigMap}}, data: [{secretKey: text}]}}
---
{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: tls}, spec: {encryptedData: {crt: x, key: x}}}
`

func parse(t *testing.T, text string) (objects []*manifest.Object) {
	t.Helper()
	nodes, err := tree.ParseYAML("production.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, node := range nodes {
		objects = append(objects, manifest.FromNode(node))
	}
	return objects
}

func TestProductionIsScaledDown(t *testing.T) {
	const (
		pod  = "Fleet/ranked spec.template.spec.template.spec."
		game = pod + "containers.1."
	)
	for name, c := range map[string]struct {
		overrides Overrides
		// want maps "Kind/name path" to a value, or to "" for none.
		want map[string]string
	}{
		"by default": {want: map[string]string{
			"Fleet/ranked spec.replicas": "2", "Fleet/draining spec.replicas": "0", "Deployment/queue spec.replicas": "1",
			"Fleet/ranked spec.template.spec.ports.0.portPolicy": "Dynamic",
			"Fleet/ranked spec.template.spec.ports.0.hostPort":   "",

			game + "ports.0.hostPort": "", game + "ports.0.containerPort": "9100",
			pod + "nodeSelector.pool": "", pod + "priorityClassName": "",
			pod + "terminationGracePeriodSeconds": "5",
			game + "resources.requests.cpu":       "10m", game + "resources.requests.memory": "64Mi",
			game + "resources.requests.ephemeral-storage": "64Mi",
			game + "resources.limits.memory":              "8Gi", game + "image": "example.com/server:1",
			game + "args.0":                      "--production",
			"HorizontalPodAutoscaler/queue kind": "", "Job/alert kind": "", "Job/migrate kind": "Job",
			"Secret/bundle stringData.token": "placeholder", "Secret/tls stringData.crt": "placeholder",
			"Deployment/queue spec.minReadySeconds":                  "5",
			"FleetAutoscaler/ranked spec.sync.fixedInterval.seconds": "1",

			"Job/wipe kind":            "",
			"Secret/registry kind":     "",
			"ConfigMap/motd data.text": "placeholder", "Secret/motd kind": "",
		}},
		"by workload": {Overrides{
			Load: []string{"game"}, Images: []string{"ranked=game", "ranked/l*=logs:dev"},
			Args:    []string{"ranked=--a=b,c", "ranked=-v"},
			Env:     []string{"ranked=TOKEN=hunter2=", "*=CI=1"},
			Secrets: []string{"tls/crt=hunter2", "registry/.dockerconfigjson={}", "mirror/.dockerconfigjson={}"},
		}, map[string]string{
			game + "image": "game", game + "imagePullPolicy": "IfNotPresent", game + "args.0": "--a=b,c", game + "args.1": "-v",
			game + "env.1.value": "hunter2=", game + "env.1.valueFrom.secretKeyRef.key": "", game + "env.2.name": "CI",
			pod + "containers.0.image": "logs:dev", pod + "containers.0.env.0.name": "",
			"Secret/tls stringData.crt": "hunter2",
			"Secret/mirror kind":        "Secret",
			"Secret/registry type":      "kubernetes.io/dockerconfigjson",
		}},
		"by repository": {Overrides{Images: []string{"example.com/server=game:dev"}}, map[string]string{
			game + "image": "game:dev", "Fleet/draining spec.template.spec.template.spec.containers.0.image": "game:dev",
			pod + "containers.0.image": "example.com/logs:1",
		}},
		"stand-ins": {Overrides{StandIns: true, Images: []string{"queue=queue:dev"}}, map[string]string{
			game + "image": standInGame, game + "args.0": "", pod + "containers.0.image": standInOther,
			pod + "containers.0.readinessProbe.tcpSocket.port": "",
			pod + "initContainers.0.name":                      "", "Job/migrate kind": "",
			"Deployment/queue spec.template.spec.containers.0.image": "queue:dev",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			objects := parse(t, production)
			overrides, err := Parse(c.overrides)
			if err != nil {
				t.Fatal(err)
			}
			scaled, running := overrides.Apply(objects), map[string]*tree.Node{}
			for _, o := range objects {
				for _, instead := range append(scaled.Instead[o], scaled.Extra...) {
					running[instead.String()] = instead.Node
				}
			}
			for where, want := range c.want {
				object, path, _ := strings.Cut(where, " ")
				if got := running[object].Str(tree.ParsePath(path)...); got != want {
					t.Errorf("%s is %q, want %q", where, got, want)
				}
			}
			changes := strings.Join(scaled.Changes, "\n")
			if err := overrides.Unused(); err != nil || strings.Contains(changes, "hunter2") ||
				!strings.Contains(changes, "Fleet/ranked: replicas 40 is 2") ||
				!strings.Contains(changes, "nvidia.com/gpu of game removed") {
				t.Errorf("unused: %v; changes:\n%s", err, changes)
			}
		})
	}
}

func TestALoadedImageMustRun(t *testing.T) {
	for image, runs := range map[string]bool{
		"example.com/server:1": true, "example.com/maps:1": true, "docker.io/library/queue:latest": true,
		"mirror.example.com/agones-sdk:1.59.0": true,
		"example.com/server:2":                 false,
		"example.com/server:0":                 false, // its fleet has no servers
		"example.com/queue:1":                  false, // --image replaces it
	} {
		overrides, err := Parse(Overrides{Load: []string{image}, Images: []string{"queue=queue"}})
		overrides.Apply(parse(t, production))
		if unused := overrides.Unused(); err != nil || (unused == nil) != runs {
			t.Errorf("--load %s: got %v and %v", image, err, unused)
		}
	}
}

func TestRequestsStayWithinALimitRange(t *testing.T) {
	for limits, want := range map[string]string{
		"{type: Container, min: {cpu: 100m, memory: 1Mi}}":                                  "100m 64Mi",
		"{type: Pod, min: {cpu: 8, memory: 128Mi}}":                                         "2 128Mi",
		"{type: Container, maxLimitRequestRatio: {memory: 3}}":                              "20m 357913942",
		"{type: Container, default: {cpu: 3}}, {type: Pod, maxLimitRequestRatio: {cpu: 4}}": "750m 64Mi",
	} {
		objects := parse(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: queue}, spec: {template: {spec: {
  containers: [{name: queue, resources: {requests: {cpu: 2}, limits: {memory: 1Gi}}}]}}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: limits}, spec: {limits: [`+limits+`]}}`)
		scaled := new(ParsedOverrides).Apply(objects).Instead[objects[0]][0].Node
		requests := scaled.Get(tree.ParsePath("spec.template.spec.containers.0.resources.requests")...)
		if got := requests.Str("cpu") + " " + requests.Str("memory"); got != want {
			t.Errorf("under %s the requests are %s, want %s", limits, got, want)
		}
	}
}

func TestParseRefusesMalformedOverrides(t *testing.T) {
	for want, overrides := range map[string]Overrides{
		"--image game:dev: write": {Images: []string{"game:dev"}},
		"--image ranked: write":   {Images: []string{"ranked=Not An Image"}},
		"--arg [: write":          {Args: []string{"[=x"}},
		"--env MODE: write":       {Env: []string{"MODE=test"}},
		"--secret keys: write":    {Secrets: []string{"keys=hunter2"}},
		"--load --nodes: not an":  {Load: []string{"--nodes"}},
	} {
		if _, err := Parse(overrides); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
