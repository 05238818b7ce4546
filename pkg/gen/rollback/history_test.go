package rollback

import (
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

func TestAnEarlierImageIsPinnedWithoutItsMirror(t *testing.T) {
	today := model.Build{Image: "r.example.com/game:3", Mirrors: model.Mirrors{"r.example.com": "new.example.com/cache"}}
	for _, c := range []struct{ was, is, want string }{
		{"old.example.com/game:2", "old.example.com/game:3", "r.example.com/game:2"},
		{"new.example.com/cache/server:2", "new.example.com/cache/game:3", "r.example.com/server:2"},
		{"new.example.com/cache/server:2", "new.example.com/cache/server:3", "r.example.com/server:2"},
		{"other.example.com/game:2", "new.example.com/cache/game:3", "other.example.com/game:2"},
	} {
		if got := originalName(today, manifest.SplitImage(c.was), manifest.SplitImage(c.is)); got != c.want {
			t.Errorf("from %s to %s: got %s, want %s", c.was, c.is, got, c.want)
		}
	}
}
