// Package api groups the custom resources that fleetgen reads and writes, one package for each project.
//
// The types are our own, and an integration test holds them against the real CRDs.
// Beside its json tag, a field may have a schema tag that lists what the CRD demands of it:
//
//	required          the field must be present
//	enum=A|B          the allowed strings
//	min=N, max=N      bounds on a number, or on the length of a string, list or map
//	format=NAME       subdomain, label, key, sha256, duration or cron
//	unique            no item of the list is repeated
//	open              the struct takes unknown fields too
package api
