package manifest

import (
	"path"
	"strings"

	"github.com/distribution/reference"
)

// Image is an image reference in two parts, which together spell it as it was written.
type Image struct {
	// Repository includes the registry, if one is named.
	Repository string
	// Version is the tag and the digest with their signs, such as ":1.2" or ":1.2@sha256:…". It may be empty.
	Version string
}

// SplitImage splits an image reference. It does not check it.
func SplitImage(image string) Image {
	name, _, _ := strings.Cut(image, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name = name[:colon]
	}
	return Image{Repository: name, Version: image[len(name):]}
}

func (i Image) String() string { return i.Repository + i.Version }

// FullRepository is the repository with what runtimes assume, so that redis equals docker.io/library/redis.
func (i Image) FullRepository() string {
	if named, err := reference.ParseNormalizedNamed(i.Repository); err == nil {
		return named.Name()
	}
	return i.Repository
}

// Registry is the host that the image is pulled from.
func (i Image) Registry() string {
	host, _, _ := strings.Cut(i.FullRepository(), "/")
	return host
}

// Base is the last part of the repository, which a copy in another registry usually keeps.
func (i Image) Base() string { return path.Base(i.Repository) }

// Pinned reports whether an image has a digest, or a tag other than latest.
func Pinned(image string) bool {
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return tag != "" && tag != "latest"
}
