package kubeschema

import (
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func securityRows(t tables) {
	const id, profiles = "min=0,max=2147483647", "RuntimeDefault|Localhost|Unconfined"
	row[corev1.SecurityContext](t, tags{"runAsUser": id, "runAsGroup": id}, privileges)
	row[corev1.PodSecurityContext](t, tags{
		"runAsUser": id, "runAsGroup": id, "fsGroup": id, "supplementalGroups": "format=id", "sysctls": "unique=name",
		"seLinuxChangePolicy": "since=32",
	})
	row[corev1.SeccompProfile](t, tags{"type": required, "localhostProfile": "format=relative"}, profile)
	row[corev1.AppArmorProfile](t, tags{"type": required, "localhostProfile": "notempty,max=4095,format=trimmed"}, profile)
	row[corev1.Sysctl](t, tags{"name": "required,format=sysctl"})
	row[corev1.WindowsSecurityContextOptions](t, tags{
		"gmsaCredentialSpecName": "notempty,format=subdomain", "gmsaCredentialSpec": "notempty,max=65536",
		"runAsUserName": "notempty,format=windowsuser",
	})

	enum[corev1.SeccompProfileType](t, profiles)
	enum[corev1.AppArmorProfileType](t, profiles)
	enum[corev1.ProcMountType](t, "Default|Unmasked")
	enum[corev1.PodFSGroupChangePolicy](t, "Always|OnRootMismatch")
	enum[corev1.SupplementalGroupsPolicy](t, "Merge|Strict")
	enum[corev1.PodSELinuxChangePolicy](t, "Recursive|MountOption")
}

func profile(n *tree.Node) (string, string) {
	if has(n, "type") && (n.Str("type") == "Localhost") != n.Has("localhostProfile") {
		return "type", "localhostProfile goes with type Localhost, and only with it"
	}
	return "", ""
}

func privileges(n *tree.Node) (string, string) {
	admin := slices.Contains(texts(n.Get("capabilities", "add")), "CAP_SYS_ADMIN")
	if n.Str("allowPrivilegeEscalation") == "false" && (admin || n.Str("privileged") == "true") {
		return "allowPrivilegeEscalation",
			"allowPrivilegeEscalation cannot be false in a container that is privileged or has CAP_SYS_ADMIN"
	}
	return "", ""
}

// isWindowsUser tests USER or DOMAIN\USER, where the domain is a NetBIOS name or a DNS name.
func isWindowsUser(s string) bool {
	domain, user, hasDomain := strings.Cut(s, `\`)
	if !hasDomain {
		user = domain
	}
	netBIOS := domain != "" && len(domain) <= 15 && domain[0] != '.' && !strings.ContainsAny(domain, `/:*?"<>|`)
	return (!hasDomain || netBIOS || isSubdomain(strings.ToLower(domain))) &&
		!strings.ContainsFunc(s, unicode.IsControl) &&
		len(user) <= 104 && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
}

// isSysctl tests words that are joined by dots or slashes.
func isSysctl(s string) bool {
	const inner = "-_"
	for word := range strings.SplitSeq(strings.ReplaceAll(s, "/", "."), ".") {
		if word == "" || strings.Trim(word, inner) != word ||
			strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789"+inner) != "" {
			return false
		}
	}
	return len(s) <= 253
}
