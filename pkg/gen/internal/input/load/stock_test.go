package load

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	cueload "cuelang.org/go/cue/load"
	"cuelang.org/go/encoding/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/cuemod"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/schema"
)

// fleetgen applies the schema itself, for the sake of its messages. These tests hold it to what stock CUE exports.

func TestStockCUEAgreesOnEveryMistake(t *testing.T) {
	for _, m := range projecttest.Mistakes(t) {
		// Stock CUE does not look for these, and keeps any character.
		if slices.Contains([]string{ruleUnread.ID, ruleDepth.ID, ruleSyntax.ID}, m.Rule) || m.Says == "Kustomize" {
			continue
		}
		t.Run(m.Name(), func(t *testing.T) {
			t.Parallel()
			findings := agreeWithStock(t, projecttest.Write(t, m.Files))
			if refused := refusedByCUE(findings); refused != strings.HasPrefix(m.Rule, "input-") {
				t.Errorf("refused: %t, with %+v", refused, findings)
			}
			// With the schema imported, as it is after init, the finding is still fleetgen's own.
			if len(findings) > 1 || len(findings) == 1 && findings[0].Rule != m.Rule {
				t.Errorf("with the schema imported: %+v", findings)
			}
		})
	}
}

func TestStockCUEAgreesOnRandomProjects(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			if findings := agreeWithStock(t, projecttest.Write(t, projecttest.Random(seed))); len(findings) > 0 {
				t.Error(findings)
			}
		})
	}
}

// agreeWithStock gives a project the editor support that init writes, and compares the two readings of it.
func agreeWithStock(t *testing.T, root string) diag.Findings {
	t.Helper()
	module := cuemod.Root(root)
	if _, err := os.Stat(filepath.Join(module, "cue.mod")); err != nil {
		write(t, module, "cue.mod/module.cue", `module: "project.local", language: version: "`+schema.LanguageVersion+`"`)
	}
	if err := os.CopyFS(filepath.Join(module, "cue.mod/pkg", schema.ImportPath), schema.Files); err != nil {
		t.Fatal(err)
	}
	write(t, root, "regions/schema.cue", "package regions\nimport \"fleetgen.local/schema\"\nschema.#Input\n")

	in := inputAt(t, root)
	pkg, findings := Evaluate(in)
	got := pkg.Tree
	want, err := stockExport(in)
	if refusedByCUE(findings) != (err != nil) {
		t.Errorf("stock CUE says %v, and fleetgen says %+v", err, findings)
	} else if err == nil && asYAML(got.JSON()) != asYAML(want) {
		t.Errorf("fleetgen reads\n%s\nand stock CUE exports\n%s", got.JSON(), want)
	}
	return findings.Fold()
}

func refusedByCUE(findings diag.Findings) bool {
	return slices.ContainsFunc(findings, func(f diag.Finding) bool { return strings.HasPrefix(f.Rule, "input-") })
}

// stockExport does what "cue export ./regions regions/*.yaml" does.
func stockExport(in Input) ([]byte, error) {
	ctx := cuecontext.New()
	value := ctx.BuildInstance(cueload.Instances([]string{"./regions"}, &cueload.Config{
		Dir: in.Root, Registry: offline{},
	})[0])
	if err := value.Validate(); err != nil {
		return nil, err // unifying would forget the fields that are not allowed
	}
	for _, file := range in.Files {
		if dir := path.Dir(file.Path); path.Ext(file.Path) == ".yaml" && (dir == packageName || dir == pinsDir) {
			data, err := yaml.Extract(file.Path, file.Data)
			if err != nil {
				return nil, err
			}
			value = value.Unify(ctx.BuildFile(data))
		}
	}
	if err := value.Validate(cue.Concrete(true)); err != nil {
		return nil, err
	}
	return value.MarshalJSON()
}

// asYAML respells JSON with its keys sorted.
func asYAML(json []byte) string {
	text, _ := sigsyaml.JSONToYAML(json)
	return string(text)
}

func inputAt(t *testing.T, root string) Input {
	t.Helper()
	in := Input{Root: root, MaxDepth: 100}
	err := fs.WalkDir(os.DirFS(root), packageName, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".cue", ".yaml", ".json"}, strings.ToLower(path.Ext(name))) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		in.Files = append(in.Files, manifest.File{Path: name, Data: data})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func write(t *testing.T, root, name, text string) {
	t.Helper()
	name = filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func valueAt(root *tree.Node, dotted string) string {
	if n := root.Get(tree.ParsePath(dotted)...); n != nil {
		return string(n.JSON())
	}
	return "null"
}
