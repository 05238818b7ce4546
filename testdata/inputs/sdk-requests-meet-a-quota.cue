// expect: pass
// lacks: [sdk-quota]
// why: the chart gives the SDK sidecar the request that the quota counts

package regions

project: installAgones: values: agones: image: sdk: memoryRequest: "64Mi"
objects: quota: {apiVersion: "v1", kind: "ResourceQuota", spec: hard: "requests.memory": "64Gi"}
