package diagnose

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
)

// CanRunSDK asks the server whether RBAC lets a service account do the SDK sidecar's work.
func CanRunSDK(ctx context.Context, client *kube.Client, namespace, account string) (bool, error) {
	reviews := kube.Resource{APIVersion: "authorization.k8s.io/v1", Plural: "subjectaccessreviews"}
	review, err := kube.Call[authorizationv1.SubjectAccessReview](ctx, client, kube.Request{
		Verb: "POST", Path: reviews.Path(),
		Body: authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:   "system:serviceaccount:" + namespace + ":" + account,
			Groups: []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + namespace},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: namespace, Verb: "watch", Group: agones.Group, Resource: "gameservers",
			},
		}},
	})
	return review.Status.Allowed, err
}
