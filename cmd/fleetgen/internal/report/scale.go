package report

import "fleetgen/pkg/gen/scale"

// Scaled prints what was generated, and then the size that will apply on each cluster.
func (p Printer) Scaled(result *scale.Result) error {
	if p.Format == JSON {
		fillOutcome(result.Result)
		result.Sizes, result.Edited = orEmpty(result.Sizes), orEmpty(result.Edited)
		return p.json(result)
	}
	if err := p.Generated(result.Result); err != nil || result.Findings.HasErrors() {
		return err
	}
	var rows [][]string
	for _, s := range result.Sizes {
		rows = append(rows, []string{s.Region + "/" + s.Cluster, "was", s.Was}, []string{"", "now", s.Now})
		if !s.Until.IsZero() {
			rows = append(rows, []string{"", "from " + s.Until.Format("Mon 2 Jan 15:04 MST"), s.Then})
		}
		for _, policy := range s.Lowered {
			rows = append(rows, []string{"", "also lowered", policy})
		}
	}
	files := filesLine("deleted", result.Deleted) + filesLine("edited", result.Edited)
	return p.write(files + table(rows) + "commit and push to apply it\n")
}
