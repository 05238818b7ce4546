package check

import (
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/internal/api/argocd"
)

func projectRules() []rule {
	return []rule{
		refusal("project", "An AppProject's roles, policies and lists are ones that Argo CD can load.",
			"correct the value", on(project)),
		refusal("sync-window", "Every sync window can start, and applies to something.",
			"correct the value", on(syncWindows)),
	}
}

func project(c *check, p *argocd.AppProject) {
	for _, list := range []string{"namespaceResourceWhitelist", "namespaceResourceBlacklist"} {
		for i, entry := range c.self.Node.Get("spec", list).Children() {
			if entry.Get("group") == nil {
				c.at(root("spec").to(list).item(i).to("group")).fix(`add it; the core group is ""`).say("group is required")
			}
		}
	}
	for i, role := range p.Spec.Roles {
		at := root("spec.roles").item(i)
		if strings.Contains(role.Name, ".") || role.Name == "" || !c.hasFormat("labelvalue", role.Name) {
			c.at(at.to("name")).fix("use letters, digits, - and _").say("%q is not a valid role name", role.Name)
			continue
		}
		for j, policy := range role.Policies {
			if problem := policyProblem(policy, p.Name, role.Name); problem != "" {
				c.at(at.to("policies").item(j)).fix("write it as: p, proj:PROJECT:ROLE, applications, sync, PROJECT/*, allow").
					say("%s", problem)
			}
		}
		for j, group := range role.Groups {
			bare, inQuotes := group, len(group) > 1 && group[0] == '"' && group[len(group)-1] == '"'
			if inQuotes {
				bare = group[1 : len(group)-1]
			}
			if bare == "" || group != strings.TrimSpace(group) || strings.ContainsAny(bare, "\"\n\r\t") ||
				!inQuotes && strings.Contains(bare, ",") {
				c.at(at.to("groups").item(j)).
					fix("put double quotes around a name with a comma, and leave out other quotes and line breaks").
					say("%s would break Argo CD's policy file", quoted(group))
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
		return "a project cannot grant rights on " + quoted(parts[2])
	case !slices.Contains([]string{"get", "create", "update", "delete", "sync", "override", "action", "*"}, action):
		return quoted(parts[3]) + " is not an action"
	case !strings.HasPrefix(parts[4], project+"/"):
		return "the policy's object is outside its own project"
	case parts[5] != "allow" && parts[5] != "deny":
		return "a policy ends with allow or deny"
	}
	return ""
}

func syncWindows(c *check, p *argocd.AppProject) {
	for i, window := range p.Spec.SyncWindows {
		at := root("spec.syncWindows").item(i)
		if strings.HasPrefix(window.Schedule, "@") {
			c.at(at.to("schedule")).fix("use five cron fields").say("Argo CD does not read %q", window.Schedule)
		}
		c.requireFormat("recurring", window.Schedule, at.to("schedule"))
		if length, err := time.ParseDuration(window.Duration); err == nil && length <= 0 {
			c.at(at.to("duration")).fix("use a positive duration").say("a window of %s is never open", window.Duration)
		}
		if len(window.Applications)+len(window.Namespaces)+len(window.Clusters) == 0 {
			c.at(at.to("applications")).fix(`add applications: ["*"]`).
				say("a window without applications, namespaces or clusters applies to nothing")
		}
	}
}
