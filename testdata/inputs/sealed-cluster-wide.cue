// expect: pass
// has: kind: SealedSecret
// why: a value that is sealed for the whole cluster opens in any namespace

package regions

regions: eu: clusters: second: {server: "https://second.example.com", namespace: "other"}
secrets: token: {
	annotations: "sealedsecrets.bitnami.com/cluster-wide": "true"
	sealed: encryptedData: k: "AgBleGFtcGxl"
}
