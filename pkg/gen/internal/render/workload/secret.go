package workload

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
)

func (c *cluster) secret(s *model.Secret) *manifest.Object {
	wave := s.SyncWave
	if !s.Source.Has("syncWave") && c.storeLogsInWith(s) {
		wave = c.storeLoginWave()
	}
	meta := c.Meta(s.Metadata, wave)
	protect(meta.Annotations)
	if s.Sealed != nil {
		sealed := &secrets.SealedSecret{
			TypeMeta: folder.Type(secrets.SealedVersion, "SealedSecret"), ObjectMeta: meta, Spec: *s.Sealed,
		}
		return origin.Traced(sealed, secretOrigin(s))
	}
	spec := s.External.Spec
	spec.RefreshInterval = cmp.Or(s.External.RefreshInterval, spec.RefreshInterval)
	if s.External.Store != "" {
		spec.SecretStoreRef = secrets.SecretStoreRef{Kind: s.External.StoreKind, Name: s.External.Store}
	}
	spec.Data = nil
	for _, key := range s.External.Keys {
		spec.Data = append(spec.Data, secrets.ExternalSecretData{SecretKey: key.Entry.Key, RemoteRef: key.Ref})
	}
	spec.Data = append(spec.Data, s.External.Spec.Data...)
	external := &secrets.ExternalSecret{
		TypeMeta: folder.Type(secrets.ExternalVersion, "ExternalSecret"), ObjectMeta: meta, Spec: spec,
	}
	return origin.Traced(external, secretOrigin(s))
}

func isStore(kind string) bool { return kind == "SecretStore" || kind == "ClusterSecretStore" }

// storeLoginWave is for the accounts and secrets that a secret store logs in with. It comes before the store's.
func (c *cluster) storeLoginWave() int { return c.Cluster.SyncWaves.Access - 2 }

func (c *cluster) storeLogsInWith(s *model.Secret) bool {
	names := func(need manifest.Need) bool { return need.Kind == "Secret" && need.Name == s.Name }
	return slices.ContainsFunc(c.Cluster.Objects, func(o *model.Object) bool {
		return isStore(o.Source.Str("kind")) && slices.ContainsFunc(manifest.Needs(manifest.FromNode(o.Source)), names)
	})
}
