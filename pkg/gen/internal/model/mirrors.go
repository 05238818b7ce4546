package model

import "strings"

// Mirrors maps the start of an image's name to what a cluster pulls in its place.
// The model keeps every image under its original name, and only rendering applies these.
type Mirrors map[string]string

// Apply returns the name under which a cluster pulls an image. A prefix must end at a slash, and the longest wins.
// An image that names no registry, such as redis:7, also matches under its full name on Docker Hub.
func (m Mirrors) Apply(image string) string {
	for _, name := range []string{image, fullName(image)} {
		for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if mirror, found := m[name[:end]]; found {
				return mirror + name[end:]
			}
		}
	}
	return image
}

// fullName adds what container runtimes assume for an image that names no registry.
func fullName(image string) string {
	first, _, hasSlash := strings.Cut(image, "/")
	switch {
	case !hasSlash:
		return "docker.io/library/" + image
	case first != "localhost" && !strings.ContainsAny(first, ".:"):
		return "docker.io/" + image
	}
	return image
}
