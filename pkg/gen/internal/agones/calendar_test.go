package agones

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestCalendarFollowsItsZoneAndItsDates(t *testing.T) {
	schedule := SchedulePolicy{
		Between:      Between{End: metav1.Date(2030, time.June, 3, 0, 0, 0, 0, time.UTC)},
		ActivePeriod: ActivePeriod{Timezone: "Asia/Tokyo", StartCron: "0 20 * * *", Duration: "2h"},
	}
	calendar := schedule.Calendar()
	for _, c := range []struct {
		at     string
		active bool
	}{
		{"2030-06-01T10:58:00Z", false},
		{"2030-06-01T10:59:00Z", true}, // Agones starts a period 90 seconds early.
		{"2030-06-01T12:59:59Z", true},
		{"2030-06-01T13:00:00Z", false},
		{"2030-06-02T11:30:00Z", true},
		{"2030-06-03T11:30:00Z", false},
	} {
		at, _ := time.Parse(time.RFC3339, c.at)
		if got := calendar.Active(at); got != c.active {
			t.Errorf("at %s the schedule is active: %t, want %t", c.at, got, c.active)
		}
	}
}
