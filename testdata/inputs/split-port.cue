// expect: warning
// has: [split-port]
// why: 7777 over UDP and over TCP gets two different host ports; TCPUDP gives one

package regions

regions: eu: fleets: game: ports: console: {containerPort: 7777, protocol: "TCP"}
