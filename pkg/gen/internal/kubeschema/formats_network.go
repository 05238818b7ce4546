package kubeschema

import (
	"net"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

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
