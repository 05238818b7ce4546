package kubeschema

import (
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/api/secrets"
)

func customFields() map[reflect.Type]tags {
	metadata := tags{"labels": "format=labels", "annotations": "format=annotations"}
	spec := tags{"spec": required}
	steps := tags{"maxSurge": "format=share", "maxUnavailable": "format=share"}
	return map[reflect.Type]tags{
		of[agones.Fleet](): spec, of[agones.GameServerSet](): spec, of[agones.FleetAutoscaler](): spec,
		of[agones.AllocationOverflow]():    metadata,
		of[agones.Priority]():              {"type": required},
		of[admissionv1.ServiceReference](): {"name": required, "port": portNumber},

		of[argocd.ClusterGenerator]():  {"selector": "templated"},
		of[argocd.DuckTypeGenerator](): {"labelSelector": "templated"},
		of[argocd.AppProjectSpec]():    {"roles": "unique=name"},
		of[argocd.SyncWindow](): {
			"kind": "required,min=1,enum=allow|deny", "schedule": "required,min=1,format=cron",
			"duration": "required,min=1,format=duration", "timeZone": "format=zone", "description": "max=255",
		},
		of[argocd.ApplicationSetGenerator](): {
			"list": "choice", "clusters": "choice", "git": "choice", "scmProvider": "choice", "pullRequest": "choice",
			"clusterDecisionResource": "choice", "plugin": "choice", "matrix": "choice", "merge": "choice",
			"selector": "templated",
		},

		of[rollouts.RolloutSpec](): {
			"replicas": "min=0", "minReadySeconds": "min=0", "revisionHistoryLimit": "min=0", "strategy": required,
		},
		of[rollouts.RolloutStrategy]():      {"*": "choice"},
		of[rollouts.CanaryStrategy]():       steps,
		of[rollouts.BlueGreenStrategy]():    steps,
		of[rollouts.CanaryStep]():           {"*": "choice", "setWeight": "min=0"},
		of[rollouts.PodTemplateMetadata]():  metadata,
		of[rollouts.AnalysisTemplateSpec](): {"metrics": "unique=name", "args": "unique=name"},
		of[rollouts.MetricProvider]():       {"*": "choice"},
		of[rollouts.JobMetric]():            {"*": "templated"},

		of[secrets.ExternalSecret]():        spec,
		of[secrets.ExternalSecretSpec]():    {"data": "unique=secretKey"},
		of[secrets.ExternalSecretRewrite](): {"*": "choice"},
		of[secrets.SealedSecretSpec]():      {"encryptedData": "format=key"},
	}
}
