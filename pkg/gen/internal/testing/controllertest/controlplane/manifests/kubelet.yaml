apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: "{{.Dir}}/pki/ca.crt"}}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
# The suite may lack the right to lower an OOM score, or to raise its limit of open files.
oomScoreAdj: 0
maxOpenFiles: {{.OpenFiles}}
volumePluginDir: /var/lib/kubelet/volume-plugins
resolvConf: ""
failSwapOn: false
failCgroupV1: false
# No image can be pulled again, so none may be collected.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
