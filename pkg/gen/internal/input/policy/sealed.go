package policy

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// sealedScope is the Secret that a value is sealed for. A field is empty where the value opens under any.
type sealedScope struct{ namespace, name string }

// sharedSealedValues reports a ciphertext that is used in two scopes, because it can be opened in only one.
func sharedSealedValues(r *reporter, p *model.Project) {
	first := map[string]sealedScope{}
	check := func(c *model.Cluster, name string, annotations, spec *tree.Node) {
		wide := func(scope string) bool {
			key := "sealedsecrets.bitnami.com/" + scope + "-wide"
			return annotations.Str(key) == "true" || spec.Str("template", "metadata", "annotations", key) == "true"
		}
		scope := sealedScope{c.Namespace, name}
		if wide("cluster") {
			return
		}
		if wide("namespace") {
			scope.name = ""
		}
		for _, value := range spec.Get("encryptedData").Children() {
			other, seen := first[value.Text]
			_, err := base64.StdEncoding.DecodeString(value.Text)
			switch {
			case err != nil || value.Text == "": // another rule reports what is not sealed
			case !seen:
				first[value.Text] = scope
			case other.namespace != scope.namespace:
				r.at(value, nil, "SealedSecret/"+name,
					fmt.Sprintf("this value is also used in namespace %s, and opens in only one", other.namespace))
			case other.name != scope.name:
				r.at(value, nil, "SealedSecret/"+name, "this value is also used by another secret, and opens under only one name")
			}
		}
	}
	for _, r.region = range p.Regions {
		for _, c := range r.region.Clusters {
			for _, s := range c.Secrets {
				check(c, s.Name, s.Source.Get("annotations"), s.Source.Get("sealed"))
			}
			for _, o := range c.Objects {
				if o.Source.Str("kind") == "SealedSecret" {
					metadata := o.Source.Get("metadata")
					check(c, cmp.Or(metadata.Str("name"), o.Key), metadata.Get("annotations"), o.Source.Get("spec"))
				}
			}
		}
	}
}
