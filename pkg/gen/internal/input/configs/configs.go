// Package configs reads the files that a project's configs name, and names each config after its content.
package configs

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// maxBytes is the most that Kubernetes lets the values of one ConfigMap add up to.
const maxBytes = 1 << 20

// Load completes every config of the project, whose root folder is dir. A config that has a mistake is taken out of
// its cluster, which is then marked Partial.
func Load(dir string, project *model.Project) (diag.Findings, error) {
	root, err := os.OpenRoot(dir)
	if os.IsNotExist(err) {
		return nil, nil // a project that is about to be created has no configs
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()

	files := newFiles(root)
	var findings diag.Findings
	for _, region := range project.Regions {
		for _, c := range region.Clusters {
			findings = append(findings, files.loadCluster(c).InRegion(region.Name)...)
		}
	}
	return findings, nil
}

func (f *files) loadCluster(c *model.Cluster) diag.Findings {
	findings := checkNames(c)
	c.Configs = slices.DeleteFunc(c.Configs, func(config *model.Config) bool {
		mistakes := f.load(config)
		findings = append(findings, mistakes...)
		return len(mistakes) > 0
	})
	c.Partial = c.Partial || len(findings) > 0
	return findings
}

// value is the content of one key, and the input that gives it.
type value struct {
	content string
	// file is the path of the file that it was read from, or "" for inline data.
	file   string
	source *tree.Node
}

func (f *files) load(config *model.Config) diag.Findings {
	values, findings := f.readPatterns(config)
	var removals []*tree.Node
	for _, n := range config.Source.Get("data").Children() {
		file, isFile := values[n.Key]
		switch {
		case isFile && model.LayerOf(n) < model.LayerOf(file.source):
		case n.Kind == tree.Null && !isFile:
			removals = append(removals, n)
		case n.Kind == tree.Null:
			delete(values, n.Key)
		case isFile && model.LayerOf(n) == model.LayerOf(file.source):
			findings = append(findings, n.Finding(ruleKey, fmt.Sprintf("%s has this key too", file.file)).
				WithRemedy("keep either the file or this entry"))
		default:
			values[n.Key] = value{content: n.Text, source: n}
		}
	}
	for _, n := range removals {
		findings = append(findings, checkRemoval(config, n, values)...)
	}
	if len(findings) > 0 {
		return findings
	}
	if findings = checkValues(config, values); len(findings) > 0 {
		return findings
	}
	config.Contents = map[string]string{}
	digest := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		config.Contents[key] = values[key].content
		fmt.Fprintf(digest, "%s %d\n%s", key, len(values[key].content), values[key].content)
	}
	config.ObjectName = fmt.Sprintf("%s-%x", config.Name, digest.Sum(nil)[:5])
	return nil
}

// checkRemoval reports a null that removes nothing, where an inherited key has nearly the same name.
func checkRemoval(config *model.Config, null *tree.Node, values map[string]value) diag.Findings {
	if slices.ContainsFunc(config.Layers, func(layer *tree.Node) bool { return layer.Has("data", null.Key) }) {
		return nil
	}
	var inherited []string
	for key, v := range values {
		if model.LayerOf(v.source) < model.LayerOf(null) {
			inherited = append(inherited, key)
		}
	}
	hint := diag.DidYouMean(null.Key, inherited)
	if hint == "" {
		return nil
	}
	return diag.Findings{null.Finding(ruleKey, fmt.Sprintf("there is no %q to remove", null.Key)).WithRemedy(hint)}
}

// readPatterns returns, by key, the files that a config's patterns name.
func (f *files) readPatterns(config *model.Config) (map[string]value, diag.Findings) {
	values := map[string]value{}
	var findings diag.Findings
	for _, pattern := range config.Source.Get("files").Children() {
		// A revision has the files of the shared and environment layers. A region's own patterns are live.
		contents, frozen := config.Revision.Matches(pattern.Text)
		if !frozen || model.LayerOf(pattern) >= model.RegionLayer {
			var failure *problem
			if contents, failure = f.readPattern(pattern.Text); failure != nil {
				findings = append(findings, pattern.Finding(failure.rule, failure.message).WithRemedy(failure.remedy))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(contents)) {
			key := path.Base(name)
			if other, taken := values[key]; !taken {
				values[key] = value{contents[name], name, pattern}
			} else if other.file != name {
				message := fmt.Sprintf("%s and %s would both have the key %q", other.file, name, key)
				findings = append(findings, pattern.Finding(ruleKey, message).
					WithRemedy("rename one of the files, or give it a config of its own"))
			}
		}
	}
	return values, findings
}

// checkValues reports what the API server would refuse in a ConfigMap, and a config with nothing in it.
func checkValues(config *model.Config, values map[string]value) (findings diag.Findings) {
	if len(values) == 0 {
		return diag.Findings{config.Source.Finding(ruleKey, "the config has no keys").
			WithRemedy("give it files or data, or set the whole config to null")}
	}
	total, largest := 0, ""
	for _, key := range slices.Sorted(maps.Keys(values)) {
		v := values[key]
		if len(validation.IsConfigMapKey(key)) > 0 {
			what := fmt.Sprintf("%q cannot be the key of a ConfigMap", key)
			findings = append(findings, v.source.Finding(ruleKey, what))
		}
		total += len(v.content)
		if largest == "" || len(v.content) > len(values[largest].content) {
			largest = key
		}
	}
	if total > maxBytes {
		findings = append(findings, values[largest].source.Finding(ruleSize, fmt.Sprintf(
			"the config holds %d bytes, and a ConfigMap may hold 1 MiB (%d); the largest part is %s",
			total, maxBytes, largest)))
	}
	return findings
}
