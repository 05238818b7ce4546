package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/plan"
)

const (
	madeUpKey  = "-----BEGIN EC PRIVATE KEY-----\nmade-up\n-----END EC PRIVATE KEY-----\n"
	lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
)

// newCheckout returns a project in git that has regions/text/a.txt, and ignores the files that end in .local.
func newCheckout(t *testing.T) *gen.Project {
	p := gentest.New(t)
	gentest.Write(t, p, ".gitignore", "*.local\nprivate/\n")
	gentest.Write(t, p, "regions/text/a.txt", "public")
	projecttest.Git(t, p.Root, "init")
	return p
}

func link(t *testing.T, p *gen.Project, target string) {
	if err := os.Symlink(target, filepath.Join(p.Root, "regions/text/b.txt")); err != nil {
		t.Fatal(err)
	}
}

func TestFilesThatAreNotTheSameInEveryCloneAreRefused(t *testing.T) {
	for want, prepare := range map[string]func(*testing.T, *gen.Project){
		"link": func(t *testing.T, p *gen.Project) {
			outside := gentest.New(t)
			link(t, p, filepath.Join(outside.Root, "regions/project.cue"))
		},
		"link to a file that git ignores": func(t *testing.T, p *gen.Project) {
			gentest.Write(t, p, "private/b.txt", "made-up")
			link(t, p, "../../private/b.txt")
		},
		"git ignores": func(t *testing.T, p *gen.Project) {
			gentest.Write(t, p, ".gitignore", "b.txt")
			gentest.Write(t, p, "regions/text/b.txt", "made-up")
		},
		"Git LFS pointer": func(t *testing.T, p *gen.Project) { gentest.Write(t, p, "regions/text/b.txt", lfsPointer) },
		"only the link's path": func(t *testing.T, p *gen.Project) {
			link(t, p, "a.txt")
			projecttest.Commit(t, p.Root)
			clone := t.TempDir()
			projecttest.Git(t, p.Root, "clone", "-c", "core.symlinks=false", ".", clone)
			p.Root = clone
		},
	} {
		for rule, input := range map[string]string{
			"config-file":   "package regions\nconfigs: game: files: [\"regions/text/b.txt\"]",
			"embedded-file": "@extern(embed)\npackage regions\n_b: _ @embed(file=\"text/b.txt\", type=text)",
		} {
			t.Run(want+"/"+rule, func(t *testing.T) {
				t.Parallel()
				p := newCheckout(t)
				prepare(t, p)
				gentest.Write(t, p, "regions/z.cue", input)
				if f := gentest.Refused(t, p, rule); f.File != "regions/z.cue" || !strings.Contains(f.Message+f.Remedy, want) {
					t.Errorf("got %v: %s", f, f.Remedy)
				}
			})
		}
	}
}

func TestAWildcardLeavesOutWhatGitIgnores(t *testing.T) {
	p := newCheckout(t)
	gentest.Write(t, p, "regions/text/passwords.local", "made-up")
	gentest.Write(t, p, "regions/private/c.txt", "made-up")
	gentest.Write(t, p, "regions/text/tracked.local", "also public")
	projecttest.Git(t, p.Root, "add", "--force", "regions/text/tracked.local")
	gentest.Write(t, p, "regions/z.cue", "package regions\n"+`configs: game: files: ["regions/*/*"]`)
	if got := fmt.Sprint(gentest.Build(t, p).Model.Regions[0].Clusters[0].Config("game").Contents); got !=
		"map[a.txt:public tracked.local:also public]" {
		t.Errorf("the config holds %s", got)
	}
}

func TestNoFieldHidesAPrivateKey(t *testing.T) {
	for _, input := range []string{
		fmt.Sprintf("fleets: game: env: tlsKey: %q", madeUpKey),
		fmt.Sprintf("configs: game: data: tlsKey: %q", madeUpKey),
		`configs: game: data: "a.txt": "public", regions: eu: configs: game: files: ["regions/text/a.txt"]`,
	} {
		p := newCheckout(t)
		gentest.Write(t, p, "regions/text/a.txt", madeUpKey)
		gentest.Write(t, p, "regions/z.cue", "package regions\n"+input)
		gentest.Refused(t, p, "private-key")
	}
}

func TestGitsOwnFilesAreNoConfig(t *testing.T) {
	p := newCheckout(t)
	gentest.Write(t, p, "regions/z.cue", "package regions\n"+`configs: game: files: [".*/config"]`)
	if f := gentest.Refused(t, p, "config-file"); !strings.Contains(f.Message, "git's own files") {
		t.Errorf("got %v", f)
	}
}

func TestAPrivateKeyInAConfigIsRefusedAndNeverInThePlan(t *testing.T) {
	p := newCheckout(t)
	gentest.Write(t, p, "regions/text/a.txt", "tick = 60\n"+madeUpKey)
	gentest.Write(t, p, "regions/z.cue", "package regions\n"+`configs: game: files: ["regions/text/*"]`)
	gentest.Refused(t, p, "private-key")

	gentest.Write(t, p, "regions/waiver.cue", "package regions\n"+
		`project: waivers: [{rule: "private-key", region: "eu", reason: "a test"}]`)
	gentest.Generate(t, p)
	gentest.Write(t, p, "regions/text/a.txt", "tick = 60\n")
	result, err := plan.Run(t.Context(), p, "")
	if err != nil || len(result.Changes) == 0 || strings.Contains(fmt.Sprint(result.Changes), "made-up") {
		t.Errorf("got %+v, %v", result, err)
	}
}
