// expect: pass
// has: /data/allocator-client.default.crt
// lacks: name: allocator-tls
// lacks: allocator-renewal
// why: no ignore rule may cover a certificate that the user gives

package regions

project: installAgones: values: agones: allocator: {
	generateTLS: false
	clientCAs: "matchmaker.crt": "a certificate"
	service: loadBalancerIP: "203.0.113.7"
}
