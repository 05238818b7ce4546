package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The tutorial, the recipes and the README's example run as they are written:
//
//   - A code block whose first line is a comment that holds only a path, such as "// regions/fleets.cue", is that file.
//   - In a console block, each line that starts with "$ " runs in a shell. The lines below it must be in its output,
//     in that order. The command must succeed, unless the last of those lines reports a failure.
//   - Other blocks are not run. Commands that need a cluster stand in sh blocks.

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	fileName  = regexp.MustCompile(`\A(?://|#|;) (\S+\.\w+)\n`)
	failure   = regexp.MustCompile(`\b[1-9]\d* errors?\b|^fleetgen: `)
)

func TestReadme(t *testing.T) {
	newReader(t).follow(readPage(t, "README.md"))
}

func TestTutorial(t *testing.T) {
	newReader(t).follow(readPage(t, "docs/tutorial.md"))
}

// Each recipe starts from the project that the top of the page sets up.
func TestRecipes(t *testing.T) {
	sections := strings.Split(readPage(t, "docs/recipes.md"), "\n## ")
	for _, recipe := range sections[1:] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			r.follow(sections[0])
			r.follow(recipe)
		})
	}
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// reader follows a page in a folder of its own.
type reader struct {
	*testing.T
	home, dir string
}

func newReader(t *testing.T) *reader {
	home := t.TempDir()
	return &reader{T: t, home: home, dir: home}
}

func (r *reader) follow(page string) {
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		if name := fileName.FindStringSubmatch(text); name != nil {
			r.write(name[1], text[len(name[0]):])
		} else if language == "console" {
			for _, step := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n$ ")[1:] {
				lines := strings.Split(step, "\n")
				r.run(lines[0], lines[1:])
				commands++
			}
		}
	}
	if commands == 0 {
		r.Error("this part of the page runs no command")
	}
}

func (r *reader) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		r.Fatal(err)
	}
}

func (r *reader) run(command string, shown []string) {
	if dir, isCd := strings.CutPrefix(command, "cd "); isCd {
		r.dir = filepath.Join(r.dir, dir)
		return
	}
	cmd := exec.CommandContext(r.Context(), "sh", "-c", command)
	cmd.Dir = r.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(r.home),
		"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com",
	}
	output, err := cmd.CombinedOutput()
	if fails := len(shown) > 0 && failure.MatchString(shown[len(shown)-1]); fails != (err != nil) {
		r.Fatalf("%s: %v, and the page shows a failure: %t\n%s", command, err, fails, output)
	}
	rest := string(output)
	for _, line := range shown {
		_, after, found := strings.Cut(rest, line)
		if !found {
			r.Errorf("%s does not print\n%s\nIt prints:\n%s", command, line, output)
			return
		}
		rest = after
	}
}
