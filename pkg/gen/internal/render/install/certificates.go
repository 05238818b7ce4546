package install

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/release"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// generatedCertificates returns ignore rules for what the chart makes anew each time that it is rendered, so
// that those keep their first values.
func generatedCertificates(values *tree.Node) []argocd.ResourceIgnoreDifferences {
	rules := []argocd.ResourceIgnoreDifferences{}
	ignore := func(group, kind, pointer string, names ...string) {
		for _, name := range names {
			rules = append(rules, argocd.ResourceIgnoreDifferences{
				Group: group, Kind: kind, Name: name, JSONPointers: []string{pointer},
			})
		}
	}
	if generates(values, "controller", "generateTLS") {
		const bundle = "/webhooks/0/clientConfig/caBundle"
		ignore("", "Secret", "/data", "agones-cert")
		ignore("apiregistration.k8s.io", "APIService", "/spec/caBundle", "v1.allocation.agones.dev")
		ignore(admissionGroup, "ValidatingWebhookConfiguration", bundle, "agones-validation-webhook")
		ignore(admissionGroup, "MutatingWebhookConfiguration", bundle,
			"agones-mutation-webhook", "zzz-agones-mutation-webhook")
	}
	if values.Str("agones", "allocator", "disableSecretCreation") != "true" {
		ignore("", "Secret", "/data", "allocator-client-ca", "allocator-tls", "allocator-tls-ca")
	}
	return rules
}

// kubectlImage is the Kubernetes project's own image.
const kubectlImage = "registry.k8s.io/kubectl:v1.34.3"

// renewal names the Job that deletes the allocator's generated certificate, and the Job's account.
const renewal = "fleetgen-allocator-renewal"

// renewalSource returns a second source for the Agones Application, or nil if it needs none.
//
// A generated certificate holds the allocator's loadBalancerIP, and the ignore rule would keep the old one. So a Job
// deletes it just before the chart is applied. The Job is named after the address, and therefore runs once for each.
// That name is set here and not in git, so that it changes at the same moment as the chart's values.
func (r Renderer) renewalSource(c *model.Cluster) *argocd.ApplicationSource {
	values := c.InstallAgones.Values
	allocator := values.Get("agones", "allocator")
	address := allocator.Str("service", "loadBalancerIP")
	if address == "" || cmp.Or(allocator.Str("service", "serviceType"), "LoadBalancer") != "LoadBalancer" ||
		allocator.Str("disableSecretCreation") == "true" {
		return nil
	}
	sum := sha256.Sum256([]byte(address))
	name := fmt.Sprintf("%s-%x", renewal, sum[:4])
	git := r.Project.Git
	source := &argocd.ApplicationSource{
		RepoURL: git.URL, TargetRevision: git.Revision, Path: path.Join(git.Path, layout.FromRoot(layout.AllocatorRenewal)),
	}
	source.Kustomize = &argocd.ApplicationSourceKustomize{Patches: []argocd.KustomizePatch{{
		Target: &argocd.KustomizeSelector{Kind: "Job"},
		Patch: fmt.Sprintf(`- {op: replace, path: /metadata/name, value: %s}
- {op: add, path: /spec/template/spec/containers/0/args/-, value: "--field-selector=metadata.name!=%[1]s"}
`, name),
	}}}
	if image := c.Mirrors.Apply(kubectlImage); image != kubectlImage {
		repository, _, _ := strings.Cut(kubectlImage, ":")
		source.Kustomize.Images = []string{repository + "=" + image}
	}
	return source
}

func (r Renderer) renewsCertificates() bool {
	for _, c := range r.Project.Installers {
		if r.renewalSource(c) != nil {
			return true
		}
	}
	return false
}

// RenewalFiles is the folder that renewalSource points to, if any installation needs it.
func (r Renderer) RenewalFiles() []manifest.File {
	if !r.renewsCertificates() {
		return nil
	}
	meta := func(wave string) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			Name: renewal, Namespace: agonesNamespace, Labels: map[string]string{manifest.ComponentLabel: renewal},
			Annotations: map[string]string{
				argocd.WaveAnnotation: wave, argocd.CompareOptionsAnnotation: argocd.IgnoreExtraneous,
			},
		}
	}
	secrets := release.Allow("", "secrets", "delete")
	secrets.ResourceNames = []string{"allocator-tls", "allocator-tls-ca"}
	rules := []rbacv1.PolicyRule{secrets, release.Allow("batch", "jobs", "list", "delete")}
	objects := release.AccountWithRole(meta("-2"), rules, nil)
	kubectlDelete := func(name string, args ...string) []corev1.Container {
		args = append([]string{"delete", "--namespace=" + agonesNamespace, "--ignore-not-found", "--wait=false"}, args...)
		return []corev1.Container{release.RestrictedContainer(name, kubectlImage, args)}
	}
	// With the Jobs of earlier addresses gone, going back to one of those renews the certificate too.
	pod := release.JobPod(renewal,
		kubectlDelete("earlier-jobs", "jobs", "--selector="+manifest.ComponentLabel+"="+renewal)...)
	pod.Spec.InitContainers = kubectlDelete("certificate", append([]string{"secrets"}, secrets.ResourceNames...)...)
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	objects = append(objects, manifest.FromTyped(&batchv1.Job{
		TypeMeta: folder.Type("batch/v1", "Job"), ObjectMeta: meta("-1"), Spec: batchv1.JobSpec{Template: pod},
	}))
	return []manifest.File{
		manifest.NewFile(layout.AllocatorRenewal+"/job.yaml", objects...),
		folder.Kustomization{Resources: []string{"job.yaml"}}.File(layout.AllocatorRenewal),
	}
}
