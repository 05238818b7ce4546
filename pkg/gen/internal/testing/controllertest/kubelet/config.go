//go:build (controllers || containers) && linux

package kubelet

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// source is a ConfigMap or a Secret that a pod reads.
type source struct {
	secret   bool
	name     string
	optional *bool
}

func (s source) required() bool { return s.optional == nil || !*s.optional }

// read returns the source's keys and values. A source that is missing is an error, unless it is optional.
func (p *pod) read(from source) (map[string]string, error) {
	values := map[string]string{}
	var binary map[string][]byte
	var err error
	if from.secret {
		var secret corev1.Secret
		secret, err = p.kubelet.client.Secrets.Get(p.Namespace, from.name)
		binary = secret.Data
	} else {
		var configMap corev1.ConfigMap
		configMap, err = p.kubelet.client.ConfigMaps.Get(p.Namespace, from.name)
		binary = configMap.BinaryData
		maps.Copy(values, configMap.Data)
	}
	if apierrors.IsNotFound(err) && !from.required() {
		return nil, nil
	}
	for key, value := range binary {
		values[key] = string(value)
	}
	return values, err
}

// readEnvironment works out the container's variables. It fails while a ConfigMap, a Secret or a key is missing.
func (c *container) readEnvironment() error {
	server, err := url.Parse(c.pod.kubelet.client.Config.Host)
	if err != nil {
		return err
	}
	c.env = map[string]string{
		"HOME": "/", "KUBERNETES_SERVICE_HOST": server.Hostname(), "KUBERNETES_SERVICE_PORT": server.Port(),
	}
	for _, all := range c.EnvFrom {
		var from source
		if all.SecretRef != nil {
			from = source{true, all.SecretRef.Name, all.SecretRef.Optional}
		} else {
			from = source{false, all.ConfigMapRef.Name, all.ConfigMapRef.Optional}
		}
		values, err := c.pod.read(from)
		if err != nil {
			return err
		}
		for key, value := range values {
			c.env[all.Prefix+key] = value
		}
	}
	for _, variable := range c.Env {
		if c.env[variable.Name], err = c.valueOf(variable); err != nil {
			return err
		}
	}
	return nil
}

func (c *container) valueOf(variable corev1.EnvVar) (string, error) {
	switch from := variable.ValueFrom; {
	case from == nil:
		return c.expand(variable.Value), nil
	case from.SecretKeyRef != nil:
		return c.pod.readKey(source{true, from.SecretKeyRef.Name, from.SecretKeyRef.Optional}, from.SecretKeyRef.Key)
	case from.ConfigMapKeyRef != nil:
		ref := from.ConfigMapKeyRef
		return c.pod.readKey(source{false, ref.Name, ref.Optional}, ref.Key)
	case from.FieldRef != nil:
		return c.pod.field(from.FieldRef.FieldPath), nil
	}
	return "", nil
}

func (p *pod) readKey(from source, key string) (string, error) {
	values, err := p.read(from)
	value, found := values[key]
	if err == nil && !found && from.required() {
		err = fmt.Errorf("%s has no key %s", from.name, key)
	}
	return value, err
}

func (p *pod) field(path string) string {
	if key, found := strings.CutPrefix(path, "metadata.labels"); found {
		return p.Labels[strings.Trim(key, "[']")]
	}
	if key, found := strings.CutPrefix(path, "metadata.annotations"); found {
		return p.Annotations[strings.Trim(key, "[']")]
	}
	return map[string]string{
		"metadata.name": p.Name, "metadata.namespace": p.Namespace, "metadata.uid": string(p.UID),
	}[path]
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces each $(NAME) that names a variable, and each $$ with one $.
func (c *container) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		if found == "$$" {
			return "$"
		}
		if value, known := c.env[found[2:len(found)-1]]; known {
			return value
		}
		return found
	})
}
