package schema

// Each error below reads "what is wrong; what to do".

import (
	"strings"
	"time"
)

#State: "active" | "draining" | "absent"

// Up to 63 lowercase letters, digits and inner dashes.
#Name: =~"^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" |
	error("not a valid name; use up to 63 lowercase letters, digits and inner dashes, with no wildcard")

// Up to 200 lowercase letters, digits, inner dashes and dots.
#ObjectName: =~"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$" & strings.MaxRunes(200) |
	error("not a valid name; use up to 200 lowercase letters, digits, inner dashes and dots")

// Text with no spaces.
#Word: =~"^[^\\s\\pC]+$" | error("not a single word; give a value with no spaces")

// Text that is not blank.
#Reason: =~"\\S" | error("not a reason; say why, for whoever reads this next")

// From 0 to 2147483647.
#Count: int & >=0 & <=2147483647 | error("not a count; use a whole number from 0 to 2147483647")

// From 1 to 2147483647.
#Positive: int & >=1 & <=2147483647 | error("not a positive count; use a whole number from 1 to 2147483647")

// 0 or more.
#Capacity: int & >=0 & <=9007199254740991 | error("not a capacity; use a whole number, 0 or more")

// 0 or more.
#ListCapacity: int & >=0 & <=2147483647 | error("not a list capacity; use a whole number, 0 or more")

// A count from 1, or a share from "1%" to "99%".
#Size: int & >=1 & <=2147483647 | =~"^[1-9][0-9]?%$" |
	error("not a size; use a whole number from 1, without quotes, or a share from \"1%\" to \"99%\"")

// From 1 to 65535.
#PortNumber: int & >=1 & <=65535 | error("not a port; use a whole number from 1 to 65535")

// From -1000000 to 1000000.
#Wave: int & >=-1000000 & <=1000000 | error("not a sync wave; use a whole number, which may be negative")

// A Kubernetes quantity, such as 2, "500m" or "512Mi".
#Quantity: number & >=0 | =~"^\\+?([0-9]+\\.?[0-9]*|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$" |
	error("not a quantity; write a number with an optional unit, such as \"500m\", \"512Mi\" or \"2Gi\"")

// A time above zero in the units h, m and s, such as "90s" or "48h".
#Duration: =~"^([0-9]+(\\.[0-9]+)?[hms])+$" & =~"[1-9]" & time.Duration() |
	error("not a duration above zero; use the units h, m and s, such as \"90s\" or \"48h\", as there is no d")

// A date, time and zone, such as "2030-01-31T18:00:00Z".
#Time: time.Time() | error("not a time; write date, time and zone, such as \"2030-01-31T18:00:00Z\"")

// Five fields: minute, hour, day, month and weekday.
#Cron: =~"^\\s*(@\\w+( \\w+)?|\\S+(\\s+\\S+){4})\\s*$" |
	error("not a cron line; give five fields: minute, hour, day, month and weekday")

// A version such as "1.59" or "1.59.0".
#Version: =~"^v?1\\.[0-9]{1,3}(\\.[0-9]{1,3})?$" | error("not a version; write it like \"1.59\" or \"1.59.0\"")

// An image reference, such as "registry.example.com/game/server:1.4.0".
#Image: =~"^[a-zA-Z0-9][-a-zA-Z0-9._]*(:[0-9]+)?(/[a-zA-Z0-9]+([._-]+[a-zA-Z0-9]+)*)*(:\\w[-\\w.]*)?(@[a-z0-9]+:[0-9a-f]{32,})?$" |
	error("not an image reference; write it like \"registry.example.com/game/server:1.4.0\"")

// An image with a digest, or with a tag other than latest.
#PinnedImage: =~"@" | =~":[^/]+$" & !~":latest$" |
	error("not pinned, so it can change under a running fleet; give a version tag or a digest, or set project.allowUnpinnedImages")

// A pinned image. project.allowUnpinnedImages does not apply to it.
#HookImage: =~"@" | =~":[^/]+$" & !~":latest$" |
	error("not pinned, so it can change under a running sync; give a version tag or a digest, which hookImage always needs")

#Labels: {[#LabelKey]: #LabelValue | null}

#Annotations: {[#LabelKey]: string | null}

// An optional domain and slash, then up to 63 letters, digits, dashes, dots and underscores.
#LabelKey: =~"^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$" |
	error("not a valid key; use an optional domain and slash, then up to 63 letters, digits, dashes, dots and underscores")

// Up to 63 letters, digits, and inner dashes, dots and underscores.
#LabelValue: =~"^([A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?)?$" |
	error("not a valid label value; use up to 63 letters, digits, and inner dashes, dots and underscores")

// Letters, digits, dashes, dots and underscores.
#SecretKey: =~"^[-\\w.]+$" | error("not a valid key; use letters, digits, dashes, dots and underscores")

// Any kind except Secret.
#ObjectKind: string & !="Secret" |
	error("a plain Secret, which anyone who can read the repository can read; declare it under secrets, as external or sealed")

// What follows ends up in an AppProject, where Argo CD reads *, ?, [ and { as wildcards and ! as "all but".

// The https or ssh URL of one repository. An https URL has no user, password or token.
#RepoURL: =~"^([a-z+]+://|[-\\w.]+@[-\\w.]+:)[^\\s\\pC*?\\[\\]{}!\\\\]+$" & !~"://[^/@]*:[^/@]*@|^[a-z+]*https?://[^/@]*@" |
	error("not the address of one repository; give its https or ssh URL with no wildcard, and keep any user, password or token in Argo CD's repository credentials")

// The URL of one API server, such as "https://eu.k8s.example.com".
#Server: =~"^https?://[-\\w.]+(:[0-9]+)?(/[-\\w./:%~]*)?$" |
	error("not the address of one API server; give its URL, such as \"https://eu.k8s.example.com\", with no wildcard")

// One API group, with no wildcard.
#APIGroup: =~"^[-a-z0-9.]*$" | error("not an API group; name one group, with no wildcard")

// One kind, such as "ConfigMap", with no wildcard.
#Kind: =~"^[A-Z][A-Za-z0-9]*$" | error("not a kind; name one kind, such as \"ConfigMap\", with no wildcard")

// An OIDC group with no comma, quote or outer space. It cannot be * or start with role: or proj:.
#Group: =~"^[^\\s\\pC,\"]([^\\pC,\"]*[^\\s\\pC,\"])?$" & !~"^(role|proj):" & !="*" |
	error("not safe in Argo CD's policy CSV; use a group name with no comma, quote, line break or outer space, that is not * and does not start with role: or proj:")

// Name=value, except Replace=true and Force=true.
#SyncOption: =~"^\\w+=\\w+$" & !~"^(Replace|Force)=true$" |
	error("not a safe sync option; write Name=value, but not Replace=true or Force=true, which empty or delete Fleets")

// A path from the git root, with forward slashes.
#RelativePath: !~"^/|^[A-Za-z]:|\\\\|\\pC|(^|/)\\.\\.(/|$)" |
	error("not a path inside the repository; write it from the git root, with forward slashes")
