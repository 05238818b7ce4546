package render

import (
	"cmp"

	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

func (c *cluster) secret(s *model.Secret) *manifest.Object {
	meta := c.meta(s.Metadata, s.SyncWave)
	if s.Sealed != nil {
		sealed := &secrets.SealedSecret{TypeMeta: typeMeta(secrets.SealedVersion, "SealedSecret"), ObjectMeta: meta, Spec: *s.Sealed}
		return traced(sealed, secretOrigin(s))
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
	external := &secrets.ExternalSecret{TypeMeta: typeMeta(secrets.ExternalVersion, "ExternalSecret"), ObjectMeta: meta, Spec: spec}
	return traced(external, secretOrigin(s))
}
