// Package revision holds revisions, which are frozen copies of what servers and services are made of, and each
// region's record of the revisions that it has run. It reads and writes their files, in regions/revisions.
package revision

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

// Revision is one file of the store. Its name is a digest of its builds, files and layers.
type Revision struct {
	Name    string
	Version int `json:"version"`
	// Number orders the revisions by when they were made. It is not part of the name, and nor is Parent.
	Number int `json:"number"`
	// Parent is the revision that this one followed, which history compares it with.
	Parent string `json:"parent,omitempty"`
	Builds Builds `json:"builds"`
	// Files has, for each pattern in a config's files, the digest of each file that matched.
	Files map[string]map[string]string `json:"files,omitempty"`
	// Layers has the shape of the input, with only the frozen fields. A config's data holds digests too.
	Layers *tree.Node `json:"layers"`

	// contents holds the content behind each digest.
	contents map[string]string
}

// Container identifies one container, together with the image that the input gives it. A build applies only while
// the input still gives that image, so editing an image in the input wins over the builds promoted before the edit.
type Container struct {
	// Key is the workload's key or, for a sidecar, a key such as "hub/proxy".
	Key     string `json:"container"`
	Written string `json:"written"`
	// Override is true if a region's or cluster's own layer gives the image, in place of an inherited one.
	Override bool `json:"override,omitempty"`
}

// Build is the image that a container runs.
type Build struct {
	Source *tree.Node `tree:"source"`
	Container
	Image  string `json:"image"`
	Frozen bool   `json:"frozen,omitempty"`
	// Release is the Number at which the build, or the one that it fixes, was promoted. Fix is the Number of a hotfix.
	// So a hotfix in production is newer than the build that it replaced, and older than the next release in staging.
	Release int `json:"release,omitempty"`
	Fix     int `json:"fix,omitempty"`
}

func (b Build) newerThan(other Build) bool {
	return cmp.Or(cmp.Compare(b.Release, other.Release), cmp.Compare(b.Fix, other.Fix)) > 0
}

// Builds has at most one build for each container, and is sorted by container.
type Builds []Build

func (bs Builds) search(c Container) (int, bool) {
	return slices.BinarySearchFunc(bs, c, func(b Build, c Container) int {
		order := cmp.Or(cmp.Compare(b.Key, c.Key), cmp.Compare(b.Written, c.Written))
		switch {
		case order != 0 || b.Override == c.Override:
			return order
		case b.Override:
			return 1
		}
		return -1
	})
}

// Find returns a container's build, or nil.
func (bs Builds) Find(c Container) *Build {
	if i, found := bs.search(c); found {
		return &bs[i]
	}
	return nil
}

// Set adds a build, or replaces the one that its container has.
func (bs *Builds) Set(b Build) {
	if i, found := bs.search(b.Container); found {
		(*bs)[i] = b
	} else {
		*bs = slices.Insert(*bs, i, b)
	}
}

// Usual returns the build that most containers run whose input gives that image, or nil. A new fleet starts on it.
func (bs Builds) Usual(written string) *Build {
	var usual *Build
	count := map[string]int{}
	for i, b := range bs {
		if b.Written != written || written == "" || b.Frozen || b.Override {
			continue
		}
		count[b.Image]++
		if usual == nil || count[b.Image] > count[usual.Image] {
			usual = &bs[i]
		}
	}
	return usual
}

// Has reports whether any container runs the image.
func (bs Builds) Has(image string) bool {
	return slices.ContainsFunc(bs, func(b Build) bool { return b.Image == image })
}

// With returns a revision that has r's layers and other builds.
func (r *Revision) With(builds Builds) *Revision {
	next := &Revision{Version: version, Builds: builds, Files: r.Files, Layers: r.Layers, contents: r.contents}
	next.Name = next.digest()
	return next
}

// digest is part of the stored format: a file is read only if its content still gives its name.
func (r *Revision) digest() string {
	content := Revision{Builds: make(Builds, len(r.Builds)), Files: r.Files, Layers: r.Layers}
	for i, b := range r.Builds {
		content.Builds[i] = Build{Container: b.Container, Image: b.Image, Frozen: b.Frozen}
	}
	return digestOf(tree.Encode(content).JSON())[:nameLength]
}

const nameLength, digestLength = 10, 20

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])[:digestLength]
}

// Matches returns the content of each file that a pattern of a config matched. The receiver may be nil.
func (r *Revision) Matches(pattern string) (files map[string]string, found bool) {
	if r == nil || r.Files[pattern] == nil {
		return nil, false
	}
	files = map[string]string{}
	for name, digest := range r.Files[pattern] {
		files[name] = r.contents[digest]
	}
	return files, true
}

// digests lists the contents that the revision refers to.
func (r *Revision) digests() []string {
	var all []string
	eachConfig(r.Layers, func(config *tree.Node) {
		for _, value := range config.Get("data").Children() {
			if value.Kind == tree.String {
				all = append(all, value.Text)
			}
		}
	})
	for _, files := range r.Files {
		for _, digest := range files {
			all = append(all, digest)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
