// Package release renders what carries out a release, and decides the order of a sync.
package release

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
)

// cluster renders into one folder.
type cluster struct {
	*folder.Folder
	*Order
}

// Rules lists what this package reports.
func Rules() []diag.Rule { return []diag.Rule{ruleVerify, ruleSyncTimeout} }

// Render adds the folder release/: all that carries out a release, and that no player's server is made of.
func Render(into *folder.Folder, order *Order, fleets map[*model.Fleet]*agones.Fleet) {
	c := &cluster{into, order}
	c.checkSyncTimeout()
	var drains, checks []*manifest.Object
	users := map[string][]*model.Fleet{}
	for _, f := range c.Cluster.Fleets {
		if c.Project.Drains(f) {
			drains = append(drains, c.drain(f, fleets[f]))
			users[drainAccount(f)] = append(users[drainAccount(f)], f)
		}
		c.checkVerify(f)
		if c.Project.Verifies(f) {
			checks = append(checks, c.check(f))
			users[manifest.VerifyAccount] = append(users[manifest.VerifyAccount], f)
		}
	}
	accounts := c.trialAccess()
	for _, name := range slices.Sorted(maps.Keys(users)) {
		accounts = append(accounts, c.hookAccess(name, users[name])...)
	}
	for _, o := range accounts {
		o.SetRole(manifest.RoleAccess, "")
	}
	c.Add("release/accounts.yaml", accounts...)
	c.Add("release/trial.yaml", c.trial(fleets)...)
	c.Add("release/drains.yaml", drains...)
	c.Add("release/checks.yaml", checks...)
}

// drain renders the Job that tells the matches of a fleet's old build to wind down.
func (c *cluster) drain(f *model.Fleet, fleet *agones.Fleet) *manifest.Object {
	grace, role := f.Drain.GracePeriod(), manifest.RoleDrain
	flags := []string{"--template=" + fleet.Spec.Template.Digest(), fmt.Sprintf("--grace=%ds", wholeSeconds(grace))}
	if f.Drain.Force {
		flags, role = append(flags, "--force"), manifest.RoleForcedDrain
	}
	return c.hookJob(hook{
		command: "drain", name: manifest.Suffixed(f.Name, "-drain"), account: drainAccount(f), step: drainStep(f),
		fleets: []*model.Fleet{f}, wait: grace, flags: flags,
	}).SetRole(role, f.Name)
}

// check renders the Job that ends a sync by looking for Ready servers of a fleet's new build.
func (c *cluster) check(f *model.Fleet) *manifest.Object {
	return c.hookJob(hook{
		command: "verify", name: manifest.Suffixed(f.Name, "-verify"), account: manifest.VerifyAccount, step: checkStep(),
		fleets: []*model.Fleet{f}, wait: f.VerifyDeadline(), flags: verifyFlags(f),
	}).SetRole(manifest.RoleCheck, f.Name)
}

func verifyFlags(f *model.Fleet) []string {
	v := f.Verify
	flags := []string{fmt.Sprintf("--deadline=%ds", wholeSeconds(f.VerifyDeadline()))}
	atLeast := func(flag string, n int64) {
		if n > 0 {
			flags = append(flags, fmt.Sprintf("--%s=%d", flag, n))
		}
	}
	floor := func(kind string, f *model.Floor) {
		if f != nil {
			flags = append(flags, "--"+kind+"="+literalArgument(f.Key))
			atLeast(kind+"-min-available", f.MinAvailable)
			atLeast(kind+"-min-count", f.MinCount)
		}
	}
	atLeast("min-ready", int64(v.MinReady))
	floor("counter", v.Counter)
	floor("list", v.List)
	return flags
}

// literalArgument keeps the kubelet from reading $(NAME) as a variable.
func literalArgument(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func drainAccount(f *model.Fleet) string {
	if f.Drain.Force {
		return manifest.ForcedDrainAccount
	}
	return manifest.GentleDrainAccount
}

// hookAccess renders the account that the drains or the checks of some fleets run as.
func (c *cluster) hookAccess(name string, fleets []*model.Fleet) []*manifest.Object {
	rules := []rbacv1.PolicyRule{onFleets(fleets, "fleets", "get"), Allow(agones.Group, "gameserversets", "list")}
	hookImage := c.Project.Input.Get("project", "hookImage")
	if name == manifest.VerifyAccount {
		rules = append(rules, Allow(agones.Group, "gameservers", "list"), Allow("", "events", "list"))
		return AccountWithRole(c.Meta(model.Metadata{Name: name}, c.Cluster.SyncWaves.Access), rules, hookImage)
	}
	servers := Allow(agones.Group, "gameservers", "list", "patch")
	if name == manifest.ForcedDrainAccount {
		servers.Verbs = append(servers.Verbs, "delete")
	}
	// The account must not outlive a failed attempt: when a retry begins by deleting hooks, Argo CD reuses the last
	// attempt's results.
	meta := c.hookMeta(name, c.drainAccountStep(fleets), "BeforeHookCreation,HookSucceeded,HookFailed")
	return AccountWithRole(meta, append(rules, servers), hookImage)
}

var ruleVerify = diag.Rule{
	ID: "verify-check", Severity: diag.Error,
	Purpose: "The check that ends a sync has floors that the fleet can reach.",
	Remedy:  "lower the floor or remove it; as it is, every sync would fail",
}

func (c *cluster) checkVerify(f *model.Fleet) {
	v := f.Verify
	if !f.AsksToVerify() {
		return
	}
	if most := mostReady(f); most > 0 && int64(v.MinReady) > most {
		c.Report(ruleVerify, f.Source.Get("verify", "minReady"),
			fmt.Sprintf("minReady is %d, but the fleet keeps no more than %d Ready", v.MinReady, most))
	}
	c.checkFloor(v.Counter, "counter", slices.Sorted(maps.Keys(f.Counters)))
	c.checkFloor(v.List, "list", slices.Sorted(maps.Keys(f.Lists)))
}

func (c *cluster) checkFloor(floor *model.Floor, kind string, declared []string) {
	switch {
	case floor == nil:
	case !floor.Source.Has("key") || floor.MinAvailable+floor.MinCount == 0:
		c.Advise(ruleVerify, floor.Source, "the floor is incomplete",
			"give key, and minAvailable or minCount of 1 or more")
	case !slices.Contains(declared, floor.Key):
		c.Advise(ruleVerify, floor.Source.Get("key"), fmt.Sprintf("the fleet has no %s %q", kind, floor.Key),
			cmp.Or(diag.Suggest(floor.Key, declared), "declare it under "+kind+"s"))
	}
}

// mostReady returns the largest number of Ready servers that the fleet keeps outside its schedules, or 0 if unknown.
func mostReady(f *model.Fleet) int64 {
	for _, s := range f.Sizings() {
		if s.Schedule == nil {
			return max(s.Floor(), s.Spare(s.Ceiling()))
		}
	}
	return 0
}
