// Command hook-image builds the hook image and pushes it, with no container engine. It logs in as Docker would.
//
// The image has one file, the static program cmd/fleetgen/hooks. A hook talks only to its own API server, whose
// certificate authority is mounted in its pod.
package main

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	source := flag.String("source", "../..", "the root of fleetgen's source")
	repo := flag.String("repo", "", "the repository to push to, such as registry.example.com/tools/fleetgen")
	tag := flag.String("tag", "dev", "the image's tag")
	architectures := flag.String("arch", "amd64,arm64", "the architectures to build for")
	flag.Parse()
	image, err := publish(context.Background(), *source, *repo, *tag, strings.Split(*architectures, ","))
	if err != nil {
		fmt.Fprintln(os.Stderr, "hook-image:", err)
		os.Exit(2)
	}
	fmt.Printf("hookImage: %q\n", image)
}

// publish returns the image's name with its digest, so that a tag which is pushed again changes no running sync.
func publish(ctx context.Context, source, repo, tag string, architectures []string) (string, error) {
	if repo == "" {
		return "", errors.New("name the repository, as in: make hook-image REPO=registry.example.com/tools/fleetgen")
	}
	// Strict validation wants the registry to be named. Otherwise a slip would push to Docker Hub.
	target, err := name.NewTag(repo+":"+tag, name.StrictValidation)
	if err != nil {
		return "", fmt.Errorf("REPO must be a registry and a path, with no https:// and no tag: %w", err)
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, architecture := range architectures {
		program, err := compile(ctx, source, architecture, tag)
		if err != nil {
			return "", err
		}
		platform := &v1.Platform{OS: "linux", Architecture: architecture}
		image, err := imageOf(program, platform)
		if err != nil {
			return "", err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	err = remote.WriteIndex(target, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if err != nil {
		return "", err
	}
	digest, err := index.Digest()
	return repo + ":" + tag + "@" + digest.String(), err
}

func compile(ctx context.Context, source, architecture, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "hook-image")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "fleetgen")
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X main.release="+version, "-o", program, "./cmd/fleetgen/hooks")
	build.Dir, build.Stderr = source, os.Stderr
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+architecture)
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("compiling for %s: %w", architecture, err)
	}
	return os.ReadFile(program)
}

// imageOf has no timestamp, so the same source and tag give the same digest.
func imageOf(program []byte, platform *v1.Platform) (v1.Image, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err := w.WriteHeader(&tar.Header{Name: "fleetgen", Mode: 0o755, Size: int64(len(program))})
	if err == nil {
		_, err = w.Write(program)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/fleetgen"}, User: "65532:65532"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}
