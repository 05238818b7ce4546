package scaffold

import (
	"bytes"
	"os"
	"path/filepath"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// Attributes returns the project's .gitattributes with a line that marks out/ as generated, so that reviews fold it.
// It returns nothing if the file has a line about out/ already.
func Attributes(root string) []manifest.File {
	const name, pattern = ".gitattributes", layout.Out + "/**"
	data, err := os.ReadFile(filepath.Join(root, name))
	if err != nil && !os.IsNotExist(err) || bytes.Contains(data, []byte(pattern+" linguist-generated")) {
		return nil
	}
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	return []manifest.File{{Path: name, Data: append(data, pattern+" linguist-generated=true gitlab-generated\n"...)}}
}
