package kube

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"

	"fleetgen/pkg/gen/internal/api/agones"
)

// CanRunSDK asks the server whether RBAC lets a service account do the SDK sidecar's work.
func (c *Client) CanRunSDK(ctx context.Context, namespace, account string) (bool, error) {
	review, err := Call[authorizationv1.SubjectAccessReview](ctx, c, Request{
		Verb: "POST", Path: Resource{APIVersion: "authorization.k8s.io/v1", Plural: "subjectaccessreviews"}.Path(),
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
