package mapping

import "slices"

// Fleet maps a fleet to its Fleet. The fields of its main container are not listed: they have Kubernetes's names.
var Fleet = slices.Concat(
	Metadata,
	Table{
		plain("replicas", "spec.replicas"),
		plain("scheduling", "spec.scheduling"),
		converted("strategy", "spec.strategy"),
		plain("priorities", "spec.priorities"),
		plain("allocationOverflow", "spec.allocationOverflow"),
	},
	Table{
		plain("serverLabels", "metadata.labels"),
		plain("serverAnnotations", "metadata.annotations"),
		converted("serverMetadata", "metadata"),
		plain("serverScheduling", "spec.scheduling"),
		converted("container", "spec.container"),
		converted("ports", "spec.ports"),
		plain("health", "spec.health"),
		plain("sdkServer", "spec.sdkServer"),
		plain("counters", "spec.counters"),
		plain("lists", "spec.lists"),
		plain("players", "spec.players"),
		plain("eviction", "spec.eviction"),
	}.under("spec.template"),
	pod.under("spec.template.spec.template"),
)

// Metadata maps what names and marks any generated object. Rendering adds annotations of its own.
var Metadata = Table{
	converted("name", "metadata.name"),
	converted("labels", "metadata.labels"),
	converted("annotations", "metadata.annotations"),
}

// pod maps the fields that fleets and services share to a pod template.
var pod = Table{
	plain("podLabels", "metadata.labels"),
	plain("podAnnotations", "metadata.annotations"),
	converted("podMetadata", "metadata"),
	converted("pod", "spec"),
}

// PodOwner maps those fields to any Kubernetes workload that has a pod template, such as a Deployment or a Job.
var PodOwner = pod.under("spec.template")

// Service maps a service to its Deployment or Rollout.
var Service = slices.Concat(Metadata, PodOwner, Table{
	plain("replicas", "spec.replicas"),
	converted("strategy", "spec.strategy"),
	converted("selector", "spec.selector.matchLabels"),
	converted("spec", "spec"),
})

// ServiceAutoscaler maps a service's autoscaler to its HorizontalPodAutoscaler.
var ServiceAutoscaler = slices.Concat(Metadata, Table{
	plain("minReplicas", "spec.minReplicas"),
	plain("maxReplicas", "spec.maxReplicas"),
	converted("metrics", "spec.metrics"),
	converted("behavior", "spec.behavior"),
})

// Schedule maps one of an autoscaler's schedules to a Schedule policy.
var Schedule = Table{
	plain("cron", "activePeriod.startCron"),
	plain("duration", "activePeriod.duration"),
	plain("timeZone", "activePeriod.timezone"),
	plain("between", "between"),
}
