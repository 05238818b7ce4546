package manifest

import "testing"

func TestSplitImage(t *testing.T) {
	for image, want := range map[string][3]string{
		"redis":                          {"docker.io/library/redis", "", "docker.io"},
		"localhost:5000/a/server":        {"localhost:5000/a/server", "", "localhost:5000"},
		"r.example.com:443/server:1.2":   {"r.example.com:443/server", ":1.2", "r.example.com:443"},
		"r.example.com/server@sha256:ab": {"r.example.com/server", "@sha256:ab", "r.example.com"},
		"team/server:1@sha256:ab":        {"docker.io/team/server", ":1@sha256:ab", "docker.io"},
	} {
		split := SplitImage(image)
		if got := [3]string{split.FullRepository(), split.Version, split.Registry()}; got != want || split.String() != image {
			t.Errorf("%s: got %q and %s, want %q", image, got, split, want)
		}
	}
}
