package guard_test

import (
	"fmt"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestWhatServersNeedIsTakenAwayInSafeSteps(t *testing.T) {
	const (
		sealed   = `secrets: %s: sealed: encryptedData: key: "AgBub3QgYSByZWFsIHZhbHVl"` + "\n"
		external = `secrets: %s: external: {store: "vault", keys: {%s}}` + "\n"
		reads    = `fleets: game: env: KEY: %sKeyRef: {name: %q, key: %q}` + "\n"
		mounts   = `fleets: game: secretMounts: t: {mountPath: "/t", keys: [%q]}` + "\n"
		oldKey   = `old: key: "a"`
		newKey   = `new: key: "a"`
		plain    = `objects: t: {apiVersion: "v1", kind: "ConfigMap", data: {%s}}` + "\n"
	)
	f := fmt.Sprintf
	for name, c := range map[string]struct {
		rule, before, refused string
		steps                 []string
	}{
		"a config": {
			"drops-dependency", `configs: c: {name: "other", data: k: "1"}` + "\n" + f(reads, "configMap", "c", "k"),
			f(reads, "configMap", "c", "k"), []string{""},
		},
		"a secret's key": {
			"drops-dependency", f(external, "t", oldKey) + f(reads, "secret", "t", "old"),
			f(external, "t", newKey) + f(reads, "secret", "t", "new"),
			[]string{
				f(external, "t", oldKey+", "+newKey) + f(reads, "secret", "t", "new"),
				f(external, "t", newKey) + f(reads, "secret", "t", "new"),
			},
		},
		"a mounted key": {
			"drops-dependency", f(external, "t", oldKey) + f(mounts, "old"), f(external, "t", newKey) + f(mounts, "new"), nil,
		},
		"a ConfigMap's key": {
			"drops-dependency", f(plain, `old: "1"`) + f(reads, "configMap", "t", "old"),
			f(plain, `new: "1"`) + f(reads, "configMap", "t", "new"), nil,
		},
		"from sealed to external": {
			"secret-owner", f(sealed, "t") + f(reads, "secret", "t", "key"),
			f(external, "t", `key: key: "a"`) + f(reads, "secret", "t", "key"),
			[]string{f(external, "u", `key: key: "a"`) + f(reads, "secret", "u", "key")},
		},
		"from external to sealed": {"secret-owner", f(external, "t", `key: key: "a"`), f(sealed, "t"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := gentest.New(t)
			write := func(input string) { gentest.Write(t, p, "regions/z.cue", "package regions\n"+input) }
			write(c.before)
			gentest.Generate(t, p)
			write(c.refused)
			if refusal := gentest.Refused(t, p, c.rule); refusal.File != "regions/z.cue" {
				t.Errorf("the refusal is at %s", refusal.Pos)
			}
			for _, step := range c.steps {
				write(step)
				gentest.Generate(t, p)
			}
		})
	}
}

func TestKeysAreGuardedUnderAnIndexThatDoesNotListThem(t *testing.T) {
	const input = `secrets: t: external: {store: "vault", keys: %[1]s: key: "a"}
fleets: a: env: KEY: secretKeyRef: {name: "t", key: %[1]q}`
	r := newRepository(t)
	r.write("secret", fmt.Sprintf(input, "old"))
	r.commit()
	r.editOut(".fleetgen-index", "version 3", "version 2")
	r.editOut(".fleetgen/eu.index", "key main Secret t old\n", "")
	r.editOut(".fleetgen/us.index", "key main Secret t old\n", "")
	r.git("commit", "--all", "--message", "as version 2 wrote it")
	r.write("secret", fmt.Sprintf(input, "new"))
	gentest.Refused(t, r.Project, "drops-dependency")
}
