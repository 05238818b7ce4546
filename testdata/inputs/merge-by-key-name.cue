// expect: pass
// why: url and service exclude each other only in an autoscaler's webhook
// has: service: billing

package regions

project: skipKinds: ["Notifier"]
objects: n: {apiVersion: "example.com/v1", kind: "Notifier", spec: webhook: {url: "https://a.example.com", service: "billing"}}
regions: eu: objects: n: spec: webhook: url: "https://eu.example.com"
