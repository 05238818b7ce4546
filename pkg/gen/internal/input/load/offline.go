package load

import (
	"context"
	"errors"

	"cuelang.org/go/mod/modfile"
	"cuelang.org/go/mod/module"

	"fleetgen/schema"
)

// offline is a module registry that has no packages, so that loading never uses the network.
type offline struct{}

var errOffline = errors.New("fleetgen downloads no CUE modules")

// ModFile answers that a dependency needs nothing more, so that one which the project does not import does no harm.
func (offline) ModFile(_ context.Context, version module.Version) (*modfile.File, error) {
	file := &modfile.File{Module: version.Path(), Language: &modfile.Language{Version: schema.LanguageVersion}}
	return file, file.InitNonStrict()
}

func (offline) Fetch(context.Context, module.Version) (module.SourceLoc, error) {
	return module.SourceLoc{}, errOffline
}

func (offline) ModuleVersions(context.Context, string) ([]string, error) { return nil, errOffline }
