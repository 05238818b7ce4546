agones:
  allocator:
    generateTLS: true
    clientCAs: {}
    service: {loadBalancerIP: ""}
