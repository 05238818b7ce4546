package gen

import (
	"errors"
	"io/fs"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/source"
)

var ruleCRDFolder = diag.Rule{
	ID: "crd-folder", Severity: diag.Error,
	Purpose: "project.crds names a folder that exists.",
	Remedy:  "give the path from the project's root, the folder that holds regions/",
}

// crds reads the project's own CRDs, if it has any.
func (p *Project) crds(m *model.Project) (*check.CRDs, diag.Findings, error) {
	if m.CRDs == "" {
		return nil, nil, nil
	}
	in, err := source.Read(source.Options{Dir: p.Root, MaxBytes: p.Limits.InputMiB << 20}, m.CRDs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Findings{ruleCRDFolder.At(m.Input.Get("project", "crds").Pos, "project.crds", err.Error())}, nil
	} else if err != nil {
		return nil, nil, err
	}
	crds, findings := check.ParseCRDs(in.Objects())
	return crds, append(in.Findings, findings...), nil
}
