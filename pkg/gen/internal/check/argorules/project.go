package argorules

import (
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
)

func projectRules() []check.Rule {
	return []check.Rule{
		check.Refusal("project", "An AppProject's roles, policies and lists are ones that Argo CD can load.",
			"correct the value", check.On(project)),
		check.Refusal("sync-window", "Every sync window can start, and applies to something.",
			"correct the value", check.On(syncWindows)),
	}
}

func project(c *check.Run, p *argocd.AppProject) {
	for _, list := range []string{"namespaceResourceWhitelist", "namespaceResourceBlacklist"} {
		for i, entry := range c.Self.Node.Get("spec", list).Children() {
			if entry.Get("group") == nil {
				c.At(check.Root("spec").To(list).Item(i).To("group")).Fix(`add it; the core group is ""`).Say("group is required")
			}
		}
	}
	for i, role := range p.Spec.Roles {
		at := check.Root("spec.roles").Item(i)
		if strings.Contains(role.Name, ".") || role.Name == "" || !c.HasFormat("labelvalue", role.Name) {
			c.At(at.To("name")).Fix("use letters, digits, - and _").Say("%q is not a valid role name", role.Name)
			continue
		}
		for j, policy := range role.Policies {
			if problem := policyProblem(policy, p.Name, role.Name); problem != "" {
				c.At(at.To("policies").Item(j)).Fix("write it as: p, proj:PROJECT:ROLE, applications, sync, PROJECT/*, allow").
					Say("%s", problem)
			}
		}
		for j, group := range role.Groups {
			bare, inQuotes := group, len(group) > 1 && group[0] == '"' && group[len(group)-1] == '"'
			if inQuotes {
				bare = group[1 : len(group)-1]
			}
			if bare == "" || group != strings.TrimSpace(group) || strings.ContainsAny(bare, "\"\n\r\t") ||
				!inQuotes && strings.Contains(bare, ",") {
				c.At(at.To("groups").Item(j)).
					Fix("put double quotes around a name with a comma, and leave out other quotes and line breaks").
					Say("%s would break Argo CD's policy file", check.Quoted(group))
			}
		}
	}
}

func policyProblem(policy, project, role string) string {
	parts := strings.Split(policy, ",")
	for i := range parts {
		parts[i] = strings.Trim(parts[i], " ")
	}
	if len(parts) != 6 || parts[0] != "p" {
		return "a policy has six parts, and starts with p"
	}
	action, _, _ := strings.Cut(parts[3], "/")
	switch {
	case parts[1] != "proj:"+project+":"+role:
		return "the policy's subject is not its own project and role"
	case !slices.Contains([]string{"applications", "applicationsets", "logs", "exec", "clusters", "repositories"},
		parts[2]):
		return "a project cannot grant rights on " + check.Quoted(parts[2])
	case !slices.Contains([]string{"get", "create", "update", "delete", "sync", "override", "action", "*"}, action):
		return check.Quoted(parts[3]) + " is not an action"
	case !strings.HasPrefix(parts[4], project+"/"):
		return "the policy's object is outside its own project"
	case parts[5] != "allow" && parts[5] != "deny":
		return "a policy ends with allow or deny"
	}
	return ""
}

func syncWindows(c *check.Run, p *argocd.AppProject) {
	for i, window := range p.Spec.SyncWindows {
		at := check.Root("spec.syncWindows").Item(i)
		if strings.HasPrefix(window.Schedule, "@") {
			c.At(at.To("schedule")).Fix("use five cron fields").Say("Argo CD does not read %q", window.Schedule)
		}
		c.RequireFormat("recurring", window.Schedule, at.To("schedule"))
		if length, err := time.ParseDuration(window.Duration); err == nil && length <= 0 {
			c.At(at.To("duration")).Fix("use a positive duration").Say("a window of %s is never open", window.Duration)
		}
		if len(window.Applications)+len(window.Namespaces)+len(window.Clusters) == 0 {
			c.At(at.To("applications")).Fix(`add applications: ["*"]`).
				Say("a window without applications, namespaces or clusters applies to nothing")
		}
	}
}
