package kubeschema

import (
	"encoding/hex"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/distribution/reference"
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

func formats() map[string]*Format {
	const (
		lower     = "lower-case letters, digits and -"
		ends      = ", starting and ending with a letter or digit"
		labelText = "at most 63 letters, digits, -, _ and ." + ends
		keyText   = "use an optional domain and /, then " + labelText
	)
	all := map[string]*Format{}
	add := func(key, name, remedy string, test func(string) bool) *Format {
		all[key] = &Format{Name: name, Remedy: remedy, test: test, verdicts: map[string]bool{}}
		return all[key]
	}
	add("label", "a valid name", "use at most 63 "+lower+ends, passes(validation.IsDNS1123Label))
	add("subdomain", "a valid name", "use at most 253 lower-case letters, digits, - and ."+ends,
		passes(validation.IsDNS1123Subdomain))
	add("service", "a valid Service name", "use at most 63 "+lower+", starting with a letter",
		passes(validation.IsDNS1035Label))
	add("segment", "a valid name", "leave out / and %",
		func(s string) bool { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") })
	add("key", "a valid key", "use letters, digits, -, _ and .", passes(validation.IsConfigMapKey))
	add("qualified", "a valid key", keyText, passes(validation.IsQualifiedName))
	labelValue := add("labelvalue", "a valid label value", "use "+labelText, passes(validation.IsValidLabelValue))
	add("labels", "a valid label key", keyText, passes(validation.IsQualifiedName)).Values = labelValue
	add("annotations", "a valid annotation key", keyText,
		func(s string) bool { return len(validation.IsQualifiedName(strings.ToLower(s))) == 0 })
	add("portname", "a valid port name", "use at most 15 "+lower+", with at least one letter",
		passes(validation.IsValidPortName))
	add("port", "a port number or name", "use a number from 1 to 65535, without quotes, or a port's name",
		passes(validation.IsValidPortName)).
		number = func(n int) bool { return 1 <= n && n <= 65535 }
	add("targetport", all["port"].Name, all["port"].Remedy,
		all["port"].test).number = func(n int) bool { return 0 <= n && n <= 65535 }
	add("share", "a count or a percentage", `use a number without quotes, or a percentage such as "25%"`,
		passes(validation.IsValidPercent)).
		number = func(n int) bool { return n >= 0 }
	add("env", "a valid variable name", "use printable ASCII, without =", passes(validation.IsRelaxedEnvVarName))
	add("oldenv", "a variable name that Kubernetes before 1.32 takes", "use letters, digits, -, _ and .",
		passes(validation.IsEnvVarName))
	add("header", "a valid header name", "use letters, digits and -", passes(validation.IsHTTPHeaderName))
	add("host", "a valid host name", "use a lower-case domain, with no port", func(s string) bool {
		return len(validation.IsDNS1123Subdomain(strings.TrimSuffix(strings.TrimPrefix(s, "*."), "."))) == 0
	})
	add("relative", "a path inside the volume", "use a relative path without ..", func(s string) bool {
		return !path.IsAbs(s) && !slices.Contains(strings.Split(s, "/"), "..")
	})
	add("absolute", "an absolute path", "start it with /", path.IsAbs)
	add("direct", "a direct path", "leave out ..",
		func(s string) bool { return !slices.Contains(strings.Split(s, "/"), "..") })
	add("id", "a user or group id", "use 0 or more",
		parses(strconv.Atoi)).number = func(n int) bool { return len(validation.IsValidGroupID(int64(n))) == 0 }
	search := add("search", "a valid domain", "use lower-case letters, digits, -, _ and .", func(s string) bool {
		return s == "." || len(validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(s, "."))) == 0
	})
	add("sysctl", "a kernel parameter", "write it as net.core.somaxconn",
		func(s string) bool { return search.test(strings.ReplaceAll(s, "/", ".")) })
	add("ip", "an IP address", "write it as 192.0.2.1", parses(netip.ParseAddr))
	add("cidr", "an address range", "write it as 192.0.2.0/24", parses(netip.ParsePrefix))
	add("sha256", "a SHA-256 hash", "use 64 hexadecimal digits",
		func(s string) bool { return len(s) == 64 && parses(hex.DecodeString)(s) })
	add("duration", "a duration", `use the units h, m and s, such as "90m"; there is no unit for days`,
		parses(time.ParseDuration))
	add("zone", "a known time zone", `use a name from the IANA database, such as "Europe/Dublin"`, func(s string) bool {
		return s != "Local" && parses(time.LoadLocation)(s)
	})
	add("cron", "a valid cron schedule",
		"use five fields (minute, hour, day, month, weekday 0 to 6), and give the time zone in its own field",
		func(s string) bool {
			return !strings.Contains(s, "TZ") && parses(cron.ParseStandard)(s)
		})
	add("recurring", "a schedule that ever starts", "use a day that its month has", func(s string) bool {
		schedule, err := cron.ParseStandard(s)
		return err == nil && !schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero()
	})
	add("image", "a valid image reference", "write it as registry/name:tag, with the name in lower case",
		parses(reference.ParseNormalizedNamed))
	return all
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
