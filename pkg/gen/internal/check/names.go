package check

import (
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/agones"
)

func objectName(c *check) {
	o, at := c.self, root("metadata.name")
	if o.Namespace != "" {
		c.requireFormat("label", o.Namespace, root("metadata.namespace"))
	}
	format, longest := nameFormat(o, c.cluster.kubernetes)
	prefix := o.Node.Str("metadata", "generateName")
	start, dashed := strings.CutSuffix(prefix, "-")
	if prefix != "" && !c.hasFormat(format, prefix) && (!dashed || !c.hasFormat(format, start+"x")) {
		c.at(root("metadata.generateName")).fix(c.schemas.Format(format).Remedy).
			say("no valid name for a %s starts like this", o.Kind)
	}
	switch {
	case o.Name == "" && prefix == "" && o.APIVersion != agones.AllocationVersion:
		c.at(at).fix("add it").say("name is required")
	case o.Name == "":
	case len(o.Name) > longest:
		c.at(at).fix("shorten it").say("the name of a %s may have at most %d characters", o.Kind, longest)
	case !c.hasFormat(format, o.Name):
		c.at(at).fix(c.schemas.Format(format).Remedy).say("the name is not valid for a %s", o.Kind)
	}
}

func nameFormat(o *object, kubernetes int) (format string, longest int) {
	format, longest = "subdomain", 253
	switch group := o.GroupKind().Group; {
	case group == rbacv1.GroupName, group == policyv1.GroupName, o.Kind == "APIService", o.Kind == "IPAddress",
		o.Kind == "CertificateSigningRequest":
		format = "segment"
	case group == "" && o.Kind == "Service" && kubernetes < 36:
		format = "service"
	case group == "" && (o.Kind == "Service" || o.Kind == "Namespace"), group == "apps" && o.Kind == "StatefulSet":
		format = "label"
	case group == agones.Group, group == "batch" && o.Kind == "Job":
		longest = 63 // the name becomes a label
	case group == "batch":
		longest = 52 // a CronJob adds the time to name its Jobs
	}
	return format, longest
}
