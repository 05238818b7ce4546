// expect: pass
// lacks: allocator-tls
// lacks: allocator-renewal
// why: no ignore rule or Job may touch the Secrets that the user keeps

package regions

project: installAgones: values: agones: allocator: {
	disableSecretCreation: true
	service: loadBalancerIP: "203.0.113.7"
}
