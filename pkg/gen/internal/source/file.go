package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

const stdinName = "<stdin>"

func (o Options) read(file listed) (Source, error) {
	source := Source{Path: file.path, File: o.Abs(file.path), Within: file.within, Unused: file.below != ""}
	name := filepath.ToSlash(file.path)
	start := diag.Pos{File: name, Line: 1, Column: 1}
	switch {
	case file.path == Stdin:
		name = stdinName
	case filepath.Base(name) == chartFile:
		source.Findings = diag.Findings{unrendered(start, "a Helm chart", "helm template")}
		return source, nil
	case isJsonnet(name):
		source.Findings = diag.Findings{unrendered(start, "Jsonnet", "jsonnet")}
		return source, nil
	case source.Unused && !o.Everything:
		source.Findings = diag.Findings{UnusedFile(file.path)}
		return source, nil
	}
	data, err := o.content(file.path)
	switch {
	case err != nil:
		return source, err
	case int64(len(data)) > o.MaxBytes:
		source.Findings = diag.Findings{tooLarge(name, o.MaxBytes)}
	case file.named:
		source.Objects, source.Findings = Parse(name, data)
	case !bytes.Contains(data, []byte("+argocd:skip-file-rendering")):
		source.Objects, source.Findings = Parse(name, data)
		if isOtherData(source, data) {
			source.Objects = nil
			source.Findings = diag.Findings{NotChecked.At(start, "", "the file holds no Kubernetes objects")}
		}
	}
	return source, nil
}

// content reads at most one byte more than the limit.
func (o Options) content(path string) ([]byte, error) {
	from := o.Stdin
	if path != Stdin {
		opened, err := os.Open(o.Abs(path))
		if err != nil {
			return nil, pathError(path, err)
		}
		defer opened.Close()
		from = opened
	} else if from == nil {
		return nil, errors.New("standard input cannot be read here")
	}
	data, err := io.ReadAll(io.LimitReader(from, o.MaxBytes+1))
	return data, pathError(path, err)
}

// isOtherData reports whether a file that was found in a folder is meant for some other tool.
func isOtherData(source Source, data []byte) bool {
	if len(source.Findings) > 0 {
		// Text in UTF-16 has a zero byte between its letters.
		text := bytes.ReplaceAll(data, []byte{0}, nil)
		return !bytes.Contains(text, []byte("apiVersion")) && !bytes.Contains(text, []byte("kind"))
	}
	return len(source.Objects) > 0 && !slices.ContainsFunc(source.Objects, func(o *manifest.Object) bool {
		return o.Kind != "" || o.APIVersion != "" || o.Node.Has("metadata") && o.Node.Has("spec")
	})
}

// UnusedFile is the finding for a file that lies below a kustomization, and that nothing uses.
func UnusedFile(path string) diag.Finding {
	start := diag.Pos{File: filepath.ToSlash(path), Line: 1, Column: 1}
	return NotChecked.At(start, "", "no kustomization uses this file").
		WithRemedy("list it in the kustomization, or remove it")
}

// unrendered is an error, so that a run which leaves manifests unchecked does not pass.
func unrendered(at diag.Pos, what, command string) diag.Finding {
	finding := NotChecked.At(at, "", "this is "+what+", which fleetgen does not render").
		WithRemedy("pipe what " + command + " prints into fleetgen validate -, and leave this out with --exclude")
	finding.Severity = diag.Error
	return finding
}
