package controllertest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// This file has no build tag, so that `make test` notices when a scenario that the docs cite is renamed.
func TestDocsCiteScenariosThatExist(t *testing.T) {
	scenarios := readAll(t, "*_test.go")
	cited := regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(readAll(t, "../../../../../docs/limits.md"), -1)
	if len(cited) == 0 {
		t.Fatal("docs/limits.md cites no scenario")
	}
	for _, name := range cited {
		if !strings.Contains(scenarios, "func "+name[1]+"(") {
			t.Errorf("docs/limits.md cites %s, which does not exist", name[1])
		}
	}
}

func readAll(t *testing.T, pattern string) string {
	t.Helper()
	var text strings.Builder
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(data)
	}
	return text.String()
}
