package verify

import (
	"errors"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/diagnose"
)

// checkVersions refuses any pair of versions that Agones does not support.
func checkVersions(targets []Target) error {
	var errs []error
	for _, group := range groupBy(targets, func(p manifest.Platform) string { return fmt.Sprint(p.Versions) }) {
		if err := supports(group[0].Platform.Versions.Agones, group[0].Platform.Versions.Kubernetes); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", group[0].scope(), err))
		}
	}
	return errors.Join(errs...)
}

func supports(agonesVersion, kubernetesVersion string) error {
	minors, known := agones.SupportedKubernetes(agones.CheckedAs(agonesVersion))
	if !known {
		return because(diagnose.VersionMismatch,
			"Agones %s is not among the releases that fleetgen has pins for, 1.%d to 1.%d",
			agonesVersion, agones.OldestMinor, agones.NewestMinor)
	}
	if !slices.Contains(minors, minorOf(kubernetesVersion)) {
		return because(diagnose.VersionMismatch, "Agones %s supports Kubernetes %s to %s, not %s",
			agonesVersion, minors[0], minors[len(minors)-1], kubernetesVersion)
	}
	return nil
}

// minorOf cuts "1.59.2" to "1.59".
func minorOf(version string) string {
	minor, _ := agones.Minor(version)
	return fmt.Sprintf("1.%d", minor)
}
