package kube

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"fleetgen/pkg/gen/internal/manifest"
)

// ErrNoContext means that the kubeconfig has no way to reach a cluster.
var ErrNoContext = errors.New("the kubeconfig has no context")

// Kubeconfig reaches clusters by context or by address. It never falls back on the current context.
type Kubeconfig struct {
	config *clientapi.Config
	// byServer lists the contexts of each canonical address, in order of name.
	byServer map[string][]string
	// files is where an identity provider's new tokens are saved, as kubectl saves them.
	files  clientcmd.ConfigAccess
	logins logins
}

// ReadKubeconfig reads the file at path or, for "", the files that kubectl would read.
func ReadKubeconfig(path string) (*Kubeconfig, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules, rules.WarnIfAllMissing = path, nil, false // migration writes files
	config, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	k := &Kubeconfig{config: config, files: rules, byServer: map[string][]string{}}
	k.logins.failed = map[string]failedLogin{}
	for _, name := range slices.Sorted(maps.Keys(config.Contexts)) {
		if cluster := k.cluster(name); cluster != nil {
			server := manifest.CanonicalServer(cluster.Server)
			k.byServer[server] = append(k.byServer[server], name)
		}
	}
	return k, nil
}

func (k *Kubeconfig) cluster(context string) *clientapi.Cluster {
	return k.config.Clusters[k.config.Contexts[context].Cluster]
}

// Context returns the named context or, for "", the one whose address is server.
// Several contexts may reach one cluster as different users. Then the current one is preferred, if it is among them.
func (k *Kubeconfig) Context(named, server string) (string, error) {
	if named != "" {
		if k.config.Contexts[named] == nil {
			return "", fmt.Errorf("%w named %q", ErrNoContext, named)
		}
		return named, nil
	}
	names := k.byServer[manifest.CanonicalServer(server)]
	if len(names) == 0 {
		return "", fmt.Errorf("%w whose server is %s; add one, or set the cluster's context", ErrNoContext, server)
	}
	for _, name := range names[1:] {
		if !sameCluster(k.cluster(names[0]), k.cluster(name)) {
			return "", fmt.Errorf("the contexts %q and %q both have the server %s, but may be different clusters; "+
				"set the cluster's context", names[0], name, server)
		}
	}
	if slices.Contains(names, k.config.CurrentContext) {
		return k.config.CurrentContext, nil
	}
	return names[0], nil
}

// sameCluster reports whether two entries with one address lead to one place. Tunnels and proxies share addresses.
func sameCluster(a, b *clientapi.Cluster) bool {
	bothEmbed := len(a.CertificateAuthorityData) > 0 && len(b.CertificateAuthorityData) > 0
	return a.ProxyURL == b.ProxyURL && a.TLSServerName == b.TLSServerName &&
		(!bothEmbed || bytes.Equal(a.CertificateAuthorityData, b.CertificateAuthorityData))
}

// Connect returns a client for a context, whose requests each end after timeout.
// It logs in first, which may take a person some time, so call it outside any deadline.
func (k *Kubeconfig) Connect(context string, timeout time.Duration) (*Client, error) {
	if k.config.Contexts[context] == nil {
		return nil, fmt.Errorf("%w named %q", ErrNoContext, context)
	}
	if cluster := k.cluster(context); cluster == nil || cluster.Server == "" {
		return nil, fmt.Errorf("the context %q names no cluster that the kubeconfig has", context)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*k.config, context, &clientcmd.ConfigOverrides{}, k.files).
		ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("context %q: %w", context, err)
	}
	config.Timeout = timeout
	login, err := k.logins.prepare(k.config.Contexts[context].AuthInfo, config)
	if err != nil {
		return nil, fmt.Errorf("context %q: %w", context, err)
	}
	client, err := New(config)
	if err == nil {
		client.login = login
		err = client.Login()
	}
	if err != nil {
		return nil, fmt.Errorf("context %q: %w", context, err)
	}
	return client, nil
}
