package kubeschema

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/tree"
)

// Format is a test of a string. It remembers its verdicts, since the same strings come up in every region.
type Format struct {
	// Name follows "is not" in a message.
	Name, Remedy string
	test         func(string) bool
	// number tests a number written where a string may be too. Nil takes it as text.
	number func(int) bool
	// Values is the format of a map's values, where this is the format of its keys.
	Values *Format

	mu       sync.RWMutex
	verdicts map[string]bool
}

// Accepts reports whether a scalar has the format.
func (f *Format) Accepts(n *tree.Node) bool {
	if n.Kind == tree.Int && f.number != nil {
		number, err := strconv.Atoi(n.Text)
		return err == nil && f.number(number)
	}
	return f.AcceptsText(n.Text)
}

// AcceptsText reports whether a string has the format.
func (f *Format) AcceptsText(text string) bool {
	f.mu.RLock()
	verdict, known := f.verdicts[text]
	f.mu.RUnlock()
	if !known {
		verdict = f.test(text)
		f.mu.Lock()
		f.verdicts[text] = verdict
		f.mu.Unlock()
	}
	return verdict
}

// formats are by the names that the tables use.
type formats map[string]*Format

func (all formats) add(key, name, remedy string, test func(string) bool) *Format {
	all[key] = &Format{Name: name, Remedy: remedy, test: test, verdicts: map[string]bool{}}
	return all[key]
}

func newFormats() formats {
	all := formats{}
	nameFormats(all)
	volumeFormats(all)
	networkFormats(all)
	numberFormats(all)
	timeFormats(all)
	return all
}

func numberFormats(all formats) {
	const share = `use a number without quotes, or a percentage such as "25%"`
	isPercent, count := passes(validation.IsValidPercent), between(0, math.MaxInt32)
	all.add("share", "a count or a percentage", share, isPercent).number = count
	all.add("portion", "a count, or a percentage of at most 100", share, func(s string) bool {
		percent, _ := strconv.Atoi(strings.TrimSuffix(s, "%"))
		return isPercent(s) && percent <= 100
	}).number = count
	all.add("id", "a user or group id", "use 0 or more", parses(strconv.Atoi)).number = count
	all.add("sha256", "a SHA-256 hash", "use 64 hexadecimal digits", func(s string) bool {
		return len(s) == 64 && parses(hex.DecodeString)(s)
	})
}

func timeFormats(all formats) {
	all.add("duration", "a duration", `use the units h, m and s, such as "90m"; there is no unit for days`,
		parses(time.ParseDuration))
	all.add("zone", "a known time zone", `use a name from the IANA database, such as "Europe/Dublin"`,
		func(s string) bool { return s != "Local" && parses(time.LoadLocation)(s) })
	all.add("cron", "a valid cron schedule",
		"use five fields (minute, hour, day, month, weekday 0 to 6), and give the time zone in its own field",
		func(s string) bool { return !strings.Contains(s, "TZ") && parses(cron.ParseStandard)(s) })
	all.add("recurring", "a schedule that ever starts", "use a day that its month has", func(s string) bool {
		schedule, err := cron.ParseStandard(s)
		return err == nil && !schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero()
	})
}

func between(least, most int) func(int) bool {
	return func(n int) bool { return least <= n && n <= most }
}

func passes(complaints func(string) []string) func(string) bool {
	return func(s string) bool { return len(complaints(s)) == 0 }
}

func parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(s string) bool {
		_, err := parse(s)
		return err == nil
	}
}
