package resolve

import (
	"cmp"

	"fleetgen/pkg/gen/internal/model"
)

func (w *workloads) secret(layers stack) {
	merged := layers.merged
	s := &model.Secret{Workload: newWorkload(layers, w.cluster.SyncWaves.Access)}
	complete := w.decode(merged, s)
	switch {
	case s.External != nil:
		source := merged.Get("external")
		s.External.StoreKind = cmp.Or(s.External.StoreKind, "ClusterSecretStore")
		complete = (source.Has("spec") || w.require(source, "store", "")) && complete
		for _, k := range s.External.Keys {
			complete = w.require(k.Source, "key", misspelling(k.Source, source.Get("keys"))) && complete
		}
		if len(s.External.Keys) == 0 && !source.Has("spec") {
			complete = false
			w.report(ruleIncomplete, cmp.Or(source.Get("keys"), source), "the secret has no keys",
				"list them in keys, or give spec: dataFrom")
		}
	case s.Sealed != nil:
		complete = w.require(merged.Get("sealed"), "encryptedData", "") && complete
	default:
		complete = false
		w.report(ruleIncomplete, merged, "the secret has no source", "add external or sealed")
	}
	if complete {
		w.cluster.Secrets = append(w.cluster.Secrets, s)
	}
}

func (w *workloads) object(s stack) {
	if w.require(s.merged, "apiVersion", "") && w.require(s.merged, "kind", "") {
		w.cluster.Objects = append(w.cluster.Objects, &model.Object{Key: s.key, Source: s.merged})
	}
}
