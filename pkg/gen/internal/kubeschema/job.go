package kubeschema

import (
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func jobRows(t tables) {
	const count = "min=0"
	spec := tags{"spec": required}
	indexedOnly := func(name string) CrossFieldRule { return needsValue(name, "completionMode", "Indexed") }
	row[batchv1.Job](t, spec)
	row[batchv1.JobSpec](t, tags{
		"template": required, "parallelism": count, "completions": count, "backoffLimit": count,
		"activeDeadlineSeconds": count, "ttlSecondsAfterFinished": count, "backoffLimitPerIndex": count,
		"maxFailedIndexes": "min=0,max=100000", "managedBy": "notempty,max=63,format=domainpath", "scheduling": newest,
	}, indexedOnly("backoffLimitPerIndex"), indexedOnly("successPolicy"),
		needs("maxFailedIndexes", "backoffLimitPerIndex"), indexedJob, failurePolicy, successPolicy)
	row[batchv1.PodFailurePolicy](t, tags{"rules": "max=20"})
	row[batchv1.PodFailurePolicyRule](t,
		tags{"action": "required,enum=FailJob|FailIndex|Ignore|Count", "onPodConditions": "max=20"},
		someOf("onExitCodes", "onPodConditions"), exclusive("onExitCodes", "onPodConditions"))
	row[batchv1.PodFailurePolicyOnExitCodesRequirement](t,
		tags{"operator": "required,enum=In|NotIn", "values": "required,min=1,max=255,unique"},
		exitCodes)
	row[batchv1.PodFailurePolicyOnPodConditionsPattern](t,
		tags{"type": "required,format=qualified", "status": "enum=True|False|Unknown"})
	row[batchv1.SuccessPolicy](t, tags{"rules": "required,min=1,max=20"})
	row[batchv1.SuccessPolicyRule](t, tags{"succeededCount": count, "succeededIndexes": "max=65536"},
		someOf("succeededCount", "succeededIndexes"))

	row[batchv1.CronJob](t, spec)
	row[batchv1.JobTemplateSpec](t, spec)
	row[batchv1.CronJobSpec](t, tags{
		"schedule": "required,format=cron", "timeZone": "notempty,format=zone", "jobTemplate": required,
		"startingDeadlineSeconds": count, "successfulJobsHistoryLimit": count, "failedJobsHistoryLimit": count,
	})

	enum[batchv1.ConcurrencyPolicy](t, "Allow|Forbid|Replace")
	enum[batchv1.CompletionMode](t, "NonIndexed|Indexed")
	enum[batchv1.PodReplacementPolicy](t, "TerminatingOrFailed|Failed")
}

func indexedJob(n *tree.Node) (string, string) {
	const many, fewer = 100_000, 10_000
	parallelism, completions, failed := number(n, "parallelism"), number(n, "completions"), number(n, "maxFailedIndexes")
	switch {
	case n.Str("completionMode") != "Indexed":
	case !n.Has("completions") && n.Has("parallelism"): // with neither, both are 1
		return "completions", "an Indexed Job needs completions"
	case parallelism > many:
		return "parallelism", "an Indexed Job runs at most 100000 pods at once"
	case failed > jobCompletions(n):
		return "maxFailedIndexes", "maxFailedIndexes is above completions"
	case completions > many && n.Has("backoffLimitPerIndex") &&
		(!n.Has("maxFailedIndexes") || max(failed, parallelism) > fewer):
		return "completions",
			"above 100000 completions, backoffLimitPerIndex needs a maxFailedIndexes and a parallelism of at most 10000"
	}
	return "", ""
}

func jobCompletions(n *tree.Node) int64 {
	if !n.Has("completions") {
		return 1
	}
	return number(n, "completions")
}

func failurePolicy(n *tree.Node) (string, string) {
	if n.Has("podFailurePolicy") && n.Str("podReplacementPolicy") == "TerminatingOrFailed" {
		return "podReplacementPolicy", "with a podFailurePolicy, podReplacementPolicy must be Failed"
	}
	for _, rule := range n.Get("podFailurePolicy", "rules").Children() {
		if rule.Str("action") == "FailIndex" && !n.Has("backoffLimitPerIndex") {
			return "podFailurePolicy.rules." + rule.Key + ".action", "FailIndex needs backoffLimitPerIndex"
		}
	}
	return "", ""
}

func exitCodes(n *tree.Node) (string, string) {
	codes := n.Get("values").Children()
	for i, code := range codes {
		switch {
		case code.Text == "0" && n.Str("operator") == "In":
			return "values." + code.Key, "exit code 0 is a success, so In cannot match it"
		case i > 0 && number(codes[i-1]) > number(code):
			return "values." + code.Key, "the exit codes must be in rising order"
		}
	}
	return "", ""
}

func successPolicy(n *tree.Node) (string, string) {
	for _, rule := range n.Get("successPolicy", "rules").Children() {
		at, most := "successPolicy.rules."+rule.Key, jobCompletions(n)
		if rule.Has("succeededIndexes") {
			var ok bool
			if most, ok = countIndexes(rule.Str("succeededIndexes"), most); !ok {
				return at + ".succeededIndexes", "succeededIndexes lists rising indexes below completions, such as 0,2-4"
			}
		}
		if number(rule, "succeededCount") > most {
			return at + ".succeededCount", "succeededCount is more than the indexes that can succeed"
		}
	}
	return "", ""
}

// countIndexes counts the indexes in a list such as 0,2-4. They must rise, and stay below completions.
func countIndexes(list string, completions int64) (count int64, ok bool) {
	if list == "" {
		return 0, true
	}
	previous := int64(-1)
	for part := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 64)
		last, lastErr := strconv.ParseInt(to, 10, 64)
		if firstErr != nil || lastErr != nil || first <= previous || isRange && last <= first || last >= completions {
			return 0, false
		}
		count, previous = count+last-first+1, last
	}
	return count, true
}
