package kubeschema

import (
	"encoding/hex"
	"math"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/distribution/reference"
	"github.com/robfig/cron/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

const (
	lowerCase = "lower-case letters, digits and -"
	bothEnds  = ", starting and ending with a letter or digit"
	labelText = "at most 63 letters, digits, -, _ and ." + bothEnds
	keyText   = "use an optional domain and /, then " + labelText
)

func nameFormats(all formats) {
	all.add("label", "a valid name", "use at most 63 "+lowerCase+bothEnds, passes(validation.IsDNS1123Label))
	all.add("subdomain", "a valid name", "use at most 253 lower-case letters, digits, - and ."+bothEnds, isSubdomain)
	all.add("service", "a valid Service name", "use at most 63 "+lowerCase+", starting with a letter",
		passes(validation.IsDNS1035Label))
	all.add("segment", "a valid name", "leave out / and %", isSegment)
	all.add("key", "a valid key", "use letters, digits, -, _ and .", passes(validation.IsConfigMapKey))
	all.add("qualified", "a valid key", keyText, isQualified)
	labelValue := all.add("labelvalue", "a valid label value", "use "+labelText, passes(validation.IsValidLabelValue))
	all.add("labels", "a valid label key", keyText, isQualified).Values = labelValue
	all.add("annotations", "a valid annotation key", keyText, isQualifiedInAnyCase)
	all.add("provisioner", "a valid name for a driver", keyText, isQualifiedInAnyCase)
	all.add("finalizer", "a valid finalizer", "write it as example.com/name", func(s string) bool {
		standard := []string{string(corev1.FinalizerKubernetes), metav1.FinalizerOrphanDependents,
			metav1.FinalizerDeleteDependents}
		return isQualified(s) && strings.Contains(s, "/") || slices.Contains(standard, s)
	})
	all.add("domainpath", "a path under a domain", "write it as example.com/name", func(s string) bool {
		return len(validation.IsDomainPrefixedPath(nil, s)) == 0
	})
	all.add("env", "a valid variable name", "use printable ASCII, without =", passes(validation.IsRelaxedEnvVarName))
	all.add("oldenv", "a variable name that Kubernetes before 1.32 takes", "use letters, digits, -, _ and .",
		passes(validation.IsEnvVarName))
	all.add("resource", "a resource",
		"use cpu, memory, ephemeral-storage, or a device's full name such as nvidia.com/gpu", containerResource)
	all.add("limittype", "a type of limit", "use Container, Pod or PersistentVolumeClaim", func(s string) bool {
		return s == "Container" || s == "Pod" || s == "PersistentVolumeClaim" || strings.Contains(s, "/") && isQualified(s)
	})
	all.add("sysctl", "a kernel parameter", "write it as net.core.somaxconn", isSysctl)
	all.add("windowsuser", "a Windows user", `write it as USER or DOMAIN\USER`, isWindowsUser)
	all.add("image", "a valid image reference", "write it as registry/name:tag, with the name in lower case",
		parses(reference.ParseNormalizedNamed))
	all.add("filled", "a valid key", "fill it in", func(s string) bool { return s != "" })
	all.add("trimmed", "free of white space at its ends", "remove the white space",
		func(s string) bool { return s == strings.TrimSpace(s) })
}

func volumeFormats(all formats) {
	direct := func(s string) bool { return !slices.Contains(strings.Split(s, "/"), "..") }
	relative := func(s string) bool { return !path.IsAbs(s) && direct(s) }
	all.add("direct", "a direct path", "leave out ..", direct)
	all.add("relative", "a path inside the volume", "use a relative path without ..", relative)
	all.add("file", "a path inside the volume", "use a relative path without ..", func(s string) bool {
		return relative(s) && !strings.HasPrefix(s, "..") // the kubelet keeps such names for itself
	})
	all.add("absolute", "an absolute path", "start it with /", path.IsAbs)
	all.add("noslash", "a valid name", "leave out /", func(s string) bool { return !strings.Contains(s, "/") })
	all.add("driver", "a valid name for a driver", "use at most 63 letters, digits, - and ."+bothEnds,
		func(s string) bool {
			return len(s) <= 63 && isSubdomain(strings.ToLower(s))
		})
	all.add("iscsi", "an iSCSI name", "write it as iqn.2001-04.com.example:disk", isISCSIName)
	all.add("flexoption", "an option that a driver may have", "use a name outside kubernetes.io and k8s.io",
		func(s string) bool {
			domain, _, _ := strings.Cut("."+strings.ToLower(s), "/")
			return !strings.HasSuffix(domain, ".kubernetes.io") && !strings.HasSuffix(domain, ".k8s.io")
		})
}

func isSubdomain(s string) bool          { return len(validation.IsDNS1123Subdomain(s)) == 0 }
func isQualified(s string) bool          { return len(validation.IsQualifiedName(s)) == 0 }
func isQualifiedInAnyCase(s string) bool { return isQualified(strings.ToLower(s)) }
func isSegment(s string) bool            { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") }

func networkFormats(all formats) {
	const portName, portRemedy = "a port number or name", "use a number from 1 to 65535, without quotes, or a port's name"
	isPortName := passes(validation.IsValidPortName)
	all.add("portname", "a valid port name", "use at most 15 "+lowerCase+", with at least one letter", isPortName)
	all.add("port", portName, portRemedy, isPortName).number = between(1, 65535)
	all.add("targetport", portName, portRemedy, isPortName).number = between(0, 65535)
	all.add("header", "a valid header name", "use letters, digits and -", passes(validation.IsHTTPHeaderName))
	all.add("host", "a valid host name", "use a lower-case domain, with no port", func(s string) bool {
		return len(s) <= 253 && isSubdomain(strings.TrimPrefix(s, "*."))
	})
	all.add("cname", "a valid host name", "use a lower-case domain, with no port", func(s string) bool {
		return isSubdomain(strings.TrimSuffix(s, "."))
	})
	all.add("search", "a valid domain", "use lower-case letters, digits, -, _ and .", func(s string) bool {
		return s == "." || len(validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(s, "."))) == 0
	})
	all.add("hostports", "a list of addresses", "write it as host:port,host:port", func(s string) bool {
		return !slices.ContainsFunc(strings.Split(s, ","), func(address string) bool {
			_, _, err := net.SplitHostPort(address)
			return err != nil
		})
	})
	all.add("ip", "an IP address", "write it as 192.0.2.1", isIP)
	all.add("endpointip", "an IP address that other machines can reach",
		"write it as 192.0.2.1; loopback and link-local addresses are refused", isEndpointIP)
	all.add("cidr", "an address range", "write it as 192.0.2.0/24", isCIDR)
	all.add("paddedcidr", "an address range", "write it as 192.0.2.0/24",
		func(s string) bool { return isCIDR(strings.TrimSpace(s)) })
}

func isIP(s string) bool   { return len(validation.IsValidIPForLegacyField(nil, s, false, nil)) == 0 }
func isCIDR(s string) bool { return len(validation.IsValidCIDRForLegacyField(nil, s, false, nil)) == 0 }

func isEndpointIP(s string) bool {
	ip := net.ParseIP(s)
	return isIP(s) && !ip.IsUnspecified() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsLinkLocalMulticast()
}

func ipFamily(address string) string {
	if strings.Contains(address, ":") {
		return "IPv6"
	}
	return "IPv4"
}
