package model

// Allocator is how other clusters reach a cluster's Agones allocator.
type Allocator struct {
	Endpoint string `json:"endpoint"`
	// Secret is the secret, on each of those clusters, that holds its client certificate.
	Secret string `json:"secret"`
}

// Peer is a cluster that allocations go to.
type Peer struct {
	Region  string
	Cluster *Cluster
	// Priority is 1 within the own region, and rises along its failover.
	Priority int
	// Local is true for the cluster itself, or another namespace of it. Those need no allocator.
	Local bool
}
