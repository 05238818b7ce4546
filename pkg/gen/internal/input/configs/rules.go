package configs

import "fleetgen/pkg/gen/diag"

var (
	ruleFile = diag.Rule{
		ID: "config-file", Severity: diag.Error,
		Purpose: "Every pattern in a config's files matches a file, which is inside the project and the same in every clone.",
		Remedy:  "give the path from the project's root, the folder that holds regions/, with the same upper and lower case",
	}
	ruleKey = diag.Rule{
		ID: "config-key", Severity: diag.Error,
		Purpose: "A config has keys, each of them valid in a ConfigMap and given only once.",
		Remedy:  "rename it, using up to 253 letters, digits, dashes, dots and underscores",
	}
	ruleSize = diag.Rule{
		ID: "config-size", Severity: diag.Error,
		Purpose: "A config holds at most 1 MiB, which is the limit of a ConfigMap.",
		Remedy:  "split it into several configs, or put the large files in the image",
	}
	ruleName = diag.Rule{
		ID: "config-name", Severity: diag.Error,
		Purpose: "Every entry of configMounts names one config of its cluster, or a ConfigMap in objects.",
		Remedy:  "define it in configs, or remove the mount; a ConfigMap that something else creates goes in pod.volumes",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule { return []diag.Rule{ruleFile, ruleKey, ruleSize, ruleName} }
