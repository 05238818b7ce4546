package model

import "testing"

func TestMirrorsRewriteTheLongestPrefixOnce(t *testing.T) {
	mirrors := Mirrors{
		"registry.example.com":      "eu.example.com/cache",
		"registry.example.com/game": "eu.example.com/game",
		"eu.example.com":            "elsewhere.example.com",
		"docker.io":                 "eu.example.com/hub",
	}
	for image, want := range map[string]string{
		"registry.example.com/tools/proxy:1":   "eu.example.com/cache/tools/proxy:1",
		"registry.example.com/game/server:1":   "eu.example.com/game/server:1",
		"registry.example.com/gameserver:1":    "eu.example.com/cache/gameserver:1",
		"registry.example.com/a:1@sha256:0f":   "eu.example.com/cache/a:1@sha256:0f",
		"registry.example.com:5000/server:1":   "registry.example.com:5000/server:1",
		"registry.example.community/server:1":  "registry.example.community/server:1",
		"other.io/registry.example.com/game:1": "other.io/registry.example.com/game:1",
		"redis:7":                              "eu.example.com/hub/library/redis:7",
		"envoyproxy/envoy:v1":                  "eu.example.com/hub/envoyproxy/envoy:v1",
		"localhost/server:1":                   "localhost/server:1",
	} {
		if got := mirrors.Apply(image); got != want {
			t.Errorf("%s is pulled as %s, want %s", image, got, want)
		}
	}
}
