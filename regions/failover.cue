package regions

// Europe and North America stand in for each other. Each cluster calls the other's allocator with one client certificate.
regions: "eu-west": {
	failover: ["us-east"]
	clusters: main: allocator: {endpoint: "allocator.eu-west.example.com:443", secret: "allocator-client"}
	secrets: "allocator-client": _allocatorClient
}
regions: "us-east": {
	failover: ["eu-west"]
	clusters: green: allocator: {endpoint: "allocator.us-east.example.com:443", secret: "allocator-client"}
	secrets: "allocator-client": _allocatorClient
}

_allocatorClient: external: {
	store: "vault"
	keys: {
		"tls.crt": {key: "skyforge/allocator", property: "clientCertificate"}
		"tls.key": {key: "skyforge/allocator", property: "clientKey"}
		"ca.crt": {key: "skyforge/allocator", property: "serverCA"}
	}
}
