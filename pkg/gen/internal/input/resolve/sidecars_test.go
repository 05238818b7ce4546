package resolve

import "testing"

func TestSidecarsAreNativeWhereAgonesAllows(t *testing.T) {
	const (
		fleet = `fleets: game: {image: "game:1", sidecars: proxy: image: "proxy:1"}` + "\n"
		port  = `fleets: game: ports: game: {containerPort: 7000, container: "proxy"}` + "\n"
	)
	for input, want := range map[string]bool{
		``:                                  true,
		`project: versions: agones: "1.56"`: true,
		`project: versions: agones: "1.55"`: false,
		`project: featureGates: SidecarContainers: false`:          false,
		port + `project: versions: agones: "1.57"`:                 true,
		port + `project: versions: agones: "1.56"`:                 false,
		`allFleets: nativeSidecars: false`:                         false,
		`fleets: game: sidecars: proxy: restartPolicy: "Never"`:    false,
		`fleets: game: {container: "proxy", containerName: "log"}`: false,

		`project: {versions: agones: "1.54", featureGates: SidecarContainers: true}`: true,
		`project: {versions: agones: "1.53", featureGates: SidecarContainers: true}`: false,
	} {
		p, findings := resolveInput(t, []byte(fleet+input))
		checkErrors(t, findings, nil)
		if got := p.Regions[0].Clusters[0].Fleets[0].Sidecars[0].Native; got != want {
			t.Errorf("native is %t, want %t, with:\n%s", got, want, input)
		}
	}
}
