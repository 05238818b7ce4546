package schema

// #Secret says where a secret's values come from. The values themselves never stand in git.
#Secret: {
	#Workload

	external?: #ExternalSecret | null
	sealed?:   #SealedSecret | null

	_one: len([for s in [external, sealed] if s != _|_ if s != null {s}]) & <=1 |
		error("a secret has one source; keep either external or sealed")
}

// #ExternalSecret is filled by the External Secrets Operator.
#ExternalSecret: {
	store?: #ObjectName | null
	// Default: ClusterSecretStore.
	storeKind?:       "ClusterSecretStore" | "SecretStore" | null
	refreshInterval?: string | null
	// For each key of the secret, where it is in the store.
	keys?: {[#SecretKey]: #RemoteRef | null} | null
	// Any other field of an ExternalSecret's spec, such as target or dataFrom.
	spec?: {...} | null
}

#RemoteRef: {
	key?:                string | null
	property?:           string | null
	version?:            string | null
	conversionStrategy?: string | null
	decodingStrategy?:   string | null
	metadataPolicy?:     string | null
	nullBytePolicy?:     string | null
}

// #SealedSecret is decrypted by the Sealed Secrets controller. A value is sealed for
// one cluster and namespace, so it usually stands in a region or a cluster.
#SealedSecret: {
	// What kubeseal printed for each key.
	encryptedData?: {[#SecretKey]: string | null} | null
	template?: {...} | null
}

// #Object is any other Kubernetes object, as it is. Its name defaults to its key,
// and its namespace is the region's.
#Object: {
	apiVersion?: string
	kind?:       #ObjectKind
	...
}
