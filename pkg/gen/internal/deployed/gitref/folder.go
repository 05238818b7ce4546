package gitref

import (
	"context"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
)

// Folder returns a commit's folder as a file system in memory. Naming paths inside the folder reads only those.
func Folder(ctx context.Context, dir, commit, folder string, only ...string) (fs.FS, error) {
	paths := []string{folder + "/"}
	if len(only) > 0 {
		paths = nil
		for _, name := range only {
			paths = append(paths, path.Join(folder, name))
		}
	}
	files, err := Read(ctx, dir, commit, paths...)
	fsys := fstest.MapFS{}
	for name, data := range files {
		name = strings.TrimPrefix(name, folder+"/")
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return fsys, err
}
