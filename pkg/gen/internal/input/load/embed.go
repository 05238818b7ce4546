package load

import (
	"os"
	"path/filepath"

	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/inject/embed"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/checkout"
	"fleetgen/pkg/gen/internal/input/cuemod"
)

// checkEmbeds holds the files that @embed names to the same rules as a config's files, before CUE reads them.
func (l loader) checkEmbeds(instance *build.Instance) (findings diag.Findings) {
	module, files := checkout.New(l.module.Root), os.DirFS(l.module.Root)
	for _, pkg := range append(instance.Dependencies(), instance) {
		for _, file := range pkg.Files {
			if !hasFileAttribute(file, "extern") {
				continue
			}
			// Evaluation reports an attribute that is wrong, and a file that is missing.
			name := cuemod.Relative(l.module.Root, filepath.Join(l.Root, cuemod.Relative(l.Root, file.Filename)))
			embeds, _ := embed.EmbeddedPaths(name, file)
			for _, e := range embeds {
				names, _ := e.FindAll(files)
				for _, name := range names {
					if refusal := module.Check(name); refusal != nil {
						finding := ruleEmbed.At(position(e.Attribute.Pos), "", refusal.Message)
						findings = append(findings, finding.WithRemedy(refusal.Remedy))
					}
				}
			}
		}
	}
	return findings
}
