package apiserver

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/agones"
)

// Pin is a file of CRDs at a tag of a GitHub repository.
type Pin struct {
	Repo, Tag, Path string
	SHA256          string
	Kinds           []schema.GroupKind
}

// Pins returns the origin of every CRD that fleetgen emits objects of. Agones's
// are among them if it is a release that fleetgen knows.
func Pins(agonesVersion string) []Pin {
	argo := func(kind string) []schema.GroupKind { return []schema.GroupKind{{Group: "argoproj.io", Kind: kind}} }
	pins := []Pin{
		{
			"argoproj/argo-cd", "v3.5.1", "manifests/crds/application-crd.yaml",
			"5dde0e229249b6b707beb98674c1deae3949d5c319a6c45b9f5a80c99618e40c", argo("Application"),
		}, {
			"argoproj/argo-cd", "v3.5.1", "manifests/crds/applicationset-crd.yaml",
			"7d282054f41ca2b71a22bab04a8caf0000e07e53a62432e6ea292dae5ab4f07d", argo("ApplicationSet"),
		}, {
			"argoproj/argo-cd", "v3.5.1", "manifests/crds/appproject-crd.yaml",
			"ab225266944322750136f1198d93786e4a79a0e43c8d149abfba44da30a3eac8", argo("AppProject"),
		}, {
			"argoproj/argo-rollouts", "v1.9.1", "manifests/crds/rollout-crd.yaml",
			"d79c0dab9bb386b1c9329fb69cf0d843fff2152b3f7916839755c1aabc7387f5", argo("Rollout"),
		}, {
			"argoproj/argo-rollouts", "v1.9.1", "manifests/crds/analysis-template-crd.yaml",
			"96a871705477bb8876f91630789ce753c8291f0ff5457a8cbc781ff150522369", argo("AnalysisTemplate"),
		}, {
			"external-secrets/external-secrets", "v2.9.0", "config/crds/bases/external-secrets.io_externalsecrets.yaml",
			"5044be5a610ca90a075f34f03ed20b462695c43387ba9410db7f4250e47b1e2f",
			[]schema.GroupKind{{Group: "external-secrets.io", Kind: "ExternalSecret"}},
		}, {
			"external-secrets/external-secrets", "v2.9.0", "config/crds/bases/external-secrets.io_secretstores.yaml",
			"7f750858d393913915a2f15daff9e1d2f56ca207c09920c055d7a68cceacb641",
			[]schema.GroupKind{{Group: "external-secrets.io", Kind: "SecretStore"}},
		}, {
			"bitnami-labs/sealed-secrets", "v0.36.6", "helm/sealed-secrets/crds/bitnami.com_sealedsecrets.yaml",
			"fb33ba448b89c2c3252480664078b7f4bdf0949426e5280d07ca049c0dbdbfb7",
			[]schema.GroupKind{{Group: "bitnami.com", Kind: "SealedSecret"}},
		},
	}
	if pin, ok := agonesPin(agonesVersion); ok {
		pins = append(pins, pin)
	}
	return pins
}

func agonesPin(version string) (Pin, bool) {
	minor, _ := agones.Minor(version)
	sum, ok := map[int]string{
		49: "a84a2cde72fd53706574f616e18b3f3cbeea323d8e23cb8060a082691c1ac275",
		50: "c2f9e4012e95f9cb3b1eb8af23806c8d13eac6ce3e5e0c3c15abd9367ad38487",
		51: "9d8da62857511f3520cf7cc19b8b21384d6da35f7eec1b7bb2bc106508af5398",
		52: "bfb8a5bd1710a5c26240b5a2d9823f8ff6e3bd8699985b22ddfeb50c47b5e09f",
		53: "ba701b51dec1ba63e46ff3a6045cef5d5c7fbaef46ab72a6ad47316cf589b39c",
		54: "a2296547060a5b914588a104d0d307fe67176826d45b6d501973bed8eaf3ddfb",
		55: "951a4e11a8a71a3b7e318b9addd4474d5755459638b0746e31fc8a76be055949",
		56: "c2b8014a8e0cd5f3fc3b35ff34c9bfb985ccb77423ee9f1c4ff9d4fc9668d7ad",
		57: "9db3275958692652380bd0b65c6001e230506878cb925a75af2a7b461e9c422b",
		58: "f53f0820c214878b5a740014e2b4d94bda3005d45d38fa15b96830f32a5caca3",
		59: "dc953b15a24d287c45692245fc32797ba57a3719f90f59db1cfe7d7b9495758a",
		60: "7c730d2d007a76a9ea23d5afba1c4bfc016e99a020aa279a45e9fd5a6233162a",
	}[minor]
	return Pin{"agones-dev/agones", fmt.Sprintf("v1.%d.0", minor), "install/yaml/install.yaml", sum, []schema.GroupKind{
		{Group: agones.Group, Kind: "Fleet"},
		{Group: agones.Group, Kind: "GameServer"},
		{Group: agones.Group, Kind: "GameServerSet"},
		{Group: agones.AutoscalingGroup, Kind: "FleetAutoscaler"},
		{Group: agones.MulticlusterGroup, Kind: "GameServerAllocationPolicy"},
	}}, ok
}
