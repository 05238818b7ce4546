//go:build (controllers || containers) && linux

package kubelet

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
)

// mountVolumes fails while a volume's ConfigMap or Secret is missing. It writes files only for real programs.
func (p *pod) mountVolumes() error {
	simulated := func(c *container) bool { return c.program() == "" }
	programs := slices.DeleteFunc(slices.Concat(p.init, p.containers), simulated)
	files := map[string]map[string]string{}
	for _, volume := range p.Spec.Volumes {
		var err error
		if files[volume.Name], err = p.filesOf(volume, len(programs) > 0); err != nil {
			return err
		}
	}
	for _, c := range programs {
		if err := writeFiles(p.root, nil); err != nil {
			return err
		}
		for _, mount := range c.VolumeMounts {
			if err := writeFiles(filepath.Join(p.root, mount.MountPath), files[mount.Name]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pod) filesOf(volume corev1.Volume, withToken bool) (map[string]string, error) {
	switch {
	case volume.ConfigMap != nil:
		return p.read(source{false, volume.ConfigMap.Name, volume.ConfigMap.Optional})
	case volume.Secret != nil:
		return p.read(source{true, volume.Secret.SecretName, volume.Secret.Optional})
	case volume.Projected == nil:
		return nil, nil
	}
	files := map[string]string{}
	for _, part := range volume.Projected.Sources {
		var more map[string]string
		var err error
		switch {
		case part.ServiceAccountToken != nil && withToken:
			more, err = p.credentials()
		case part.ConfigMap != nil && part.ConfigMap.Name != "kube-root-ca.crt": // credentials has the certificate
			more, err = p.read(source{false, part.ConfigMap.Name, part.ConfigMap.Optional})
		case part.Secret != nil:
			more, err = p.read(source{true, part.Secret.Name, part.Secret.Optional})
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(files, more)
	}
	return files, nil
}

// credentials returns the files by which a program finds its cluster. The token dies with the pod or its account.
func (p *pod) credentials() (map[string]string, error) {
	client := p.kubelet.client
	request := authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: p.Name, UID: p.UID},
	}}
	err := client.Accounts.Post(p.Namespace, p.Spec.ServiceAccountName+"/token", &request)
	return map[string]string{
		"token": request.Status.Token, "namespace": p.Namespace, "ca.crt": string(client.Config.CAData),
	}, err
}

func writeFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
