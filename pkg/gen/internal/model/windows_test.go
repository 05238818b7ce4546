package model_test

import (
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/model"
)

func TestSyncDelay(t *testing.T) {
	window := func(kind, schedule, duration string) model.SyncWindow {
		return model.SyncWindow{Kind: kind, Schedule: schedule, Duration: duration}
	}
	friday, office := window("deny", "0 17 * * 5", "7h"), window("allow", "0 9 * * 1-5", "10h")
	inUTC := friday
	inUTC.TimeZone = "UTC"
	now := time.Date(2030, 6, 7, 9, 0, 0, 0, time.UTC) // Friday, 18:00 in Tokyo
	for name, c := range map[string]struct {
		windows []model.SyncWindow
		until   string
	}{
		"none":                   {nil, ""},
		"a deny window":          {[]model.SyncWindow{friday}, "Sat 00:00"},
		"one in another zone":    {[]model.SyncWindow{inUTC}, ""},
		"an open allow window":   {[]model.SyncWindow{office}, ""},
		"deny, then no allow":    {[]model.SyncWindow{office, friday}, "Mon 09:00"},
		"a deny that never ends": {[]model.SyncWindow{window("deny", "0 0 * * *", "25h")}, "never"},
	} {
		until, delayed := (&model.Region{TimeZone: "Asia/Tokyo", SyncWindows: c.windows}).SyncDelay(now)
		got := ""
		if delayed && until.IsZero() {
			got = "never"
		} else if delayed {
			got = until.Format("Mon 15:04")
		}
		if got != c.until {
			t.Errorf("%s: delayed until %q, want %q", name, got, c.until)
		}
	}
}
