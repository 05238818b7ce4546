package cleanup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
)

// contextOf returns a site's kubeconfig context. One that has left git may have named it in the input of its day.
func (c *cleanup) contextOf(ctx context.Context, s *site) (string, error) {
	if !s.departed {
		return c.config.Context(c.contexts[s.Region+"/"+s.Cluster], s.Server)
	}
	context, err := c.config.Context("", s.Server)
	if err == nil {
		return context, nil
	}
	if named := c.contextsAt(ctx, s.commit)[s.Region+"/"+s.Cluster]; named != "" {
		return c.config.Context(named, s.Server)
	}
	return "", err
}

// contextsAt evaluates the input of an old commit, once. It returns what it can, because that input may now be refused.
func (c *cleanup) contextsAt(ctx context.Context, commit string) map[string]string {
	contexts, done := c.oldContexts[commit]
	if done {
		return contexts
	}
	old := &gen.Project{Root: filepath.Join(c.scratch, "input-"+commit), Limits: c.project.Limits}
	err := os.Mkdir(old.Root, 0o700)
	for _, folder := range []string{gen.InputDir, "cue.mod"} {
		err = errors.Join(err, gitref.Extract(ctx, c.project.Root, commit, folder, old.Root))
	}
	if m, _, _ := old.Load(); err == nil && m != nil {
		contexts = m.Contexts()
	}
	c.oldContexts[commit] = contexts
	return contexts
}

// addAliases finds out whether a departed site is only an old address of a cluster that out/ still deploys to.
// It is, if both have the very same Namespace. What out/ deploys there then counts as wanted on this site too.
func (s *sweep) addAliases(ctx context.Context) error {
	own, err := namespaceUID(ctx, s.client, s.site.Namespace)
	if own == "" {
		return err
	}
	for _, target := range s.versions[0].deployed.Targets {
		if target.Namespace != s.site.Namespace || target.Server == manifest.PlaceholderServer {
			continue
		}
		var other types.UID
		client, err := s.connect(s.contexts[target.Region+"/"+target.Cluster], target.Server)
		if err == nil {
			other, err = namespaceUID(ctx, client, target.Namespace)
		}
		if err != nil {
			return fmt.Errorf("cannot tell whether this is also %s/%s, which out/ still deploys to: %w",
				target.Region, target.Cluster, err)
		}
		if other == own {
			s.site.servers = append(s.site.servers, manifest.CanonicalServer(target.Server))
		}
	}
	return nil
}

// namespaceUID is empty for a namespace that does not exist.
func namespaceUID(ctx context.Context, client *kube.Client, name string) (types.UID, error) {
	namespace, err := kube.Get[metav1.PartialObjectMetadata](ctx, client, kube.Core("namespaces", ""), name)
	if apierrors.IsNotFound(err) {
		return "", nil
	}
	return namespace.UID, err
}

func (c *cleanup) connect(named, server string) (*kube.Client, error) {
	context, err := c.config.Context(named, server)
	if err != nil {
		return nil, err
	}
	return c.config.Connect(context, requestTimeout)
}
