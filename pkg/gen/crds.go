package gen

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/validate"
	"fleetgen/pkg/gen/model"
)

// crds reads the project's own CRDs, if it has any.
func (p *Project) crds(m *model.Project) (*validate.CRDs, diag.Findings, error) {
	return nil, nil, nil
}
