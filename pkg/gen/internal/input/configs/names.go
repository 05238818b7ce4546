package configs

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// checkNames reports a mount of a config that the cluster lacks, and a config that a plain ConfigMap's name hides.
func checkNames(c *model.Cluster) (findings diag.Findings) {
	var known []string
	for _, o := range c.Objects {
		if o.Source.Str("kind") != "ConfigMap" {
			continue
		}
		name := cmp.Or(o.Source.Str("metadata", "name"), o.Key)
		known = append(known, name)
		if config := c.Config(name); config != nil {
			message := fmt.Sprintf("objects has a ConfigMap %q too, so a pod that names it could mean either", name)
			findings = append(findings, config.Source.Finding(ruleName, message).WithRemedy("remove or rename one of them"))
		}
	}
	if c.Partial {
		return findings // what a mount names may have been left out for a mistake of its own
	}
	for _, config := range c.Configs {
		known = append(known, config.Key, config.Name)
	}
	check := func(pod *model.Pod, main *model.Container) {
		for _, container := range pod.Containers(main) {
			for _, mount := range container.ConfigMounts {
				if !slices.Contains(known, mount.Key) {
					findings = append(findings, mount.Source.Finding(ruleName, fmt.Sprintf("there is no config %q", mount.Key)).
						WithRemedy(diag.DidYouMean(mount.Key, known)))
				}
			}
		}
	}
	for _, f := range c.Fleets {
		check(&f.Pod, &f.Container)
	}
	for _, s := range c.Services {
		check(&s.Pod, &s.Container)
	}
	return findings
}
