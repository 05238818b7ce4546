package verify

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const refusedRemedy = "correct the input and run fleetgen generate, " +
	"which also restores files in out/ that were edited by hand"

// finding reports a fault at a field of o.
func finding(rule string, o *manifest.Object, path tree.Path, message, remedy string) diag.Finding {
	pos, field := o.Locate(path)
	return diag.Finding{
		Rule: rule, Severity: diag.Error, Pos: pos, Path: field, Message: message, Remedy: remedy, Object: o.String(),
	}
}

// refused is a list of fields that the cluster would not take. It is gathered over many objects, so that a
// run names every fault and not only the first.
type refused diag.Findings

func (r refused) Error() string {
	first := r[0]
	text := first.Object + ": "
	if !strings.Contains(first.Message, first.Path) {
		text += first.Path + ": "
	}
	text += first.Message
	if len(r) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(r)-1)
	}
	return text
}

// err returns nil if the list is empty.
func (r refused) err() error {
	if len(r) == 0 {
		return nil
	}
	return r
}

// add records err if it is the cluster's verdict on o, and returns it if it is a
// fault of the cluster. Fields in the verdict are taken to lie below base.
func (r *refused) add(o *manifest.Object, base tree.Path, err error) error {
	blame := func(field, message string) {
		*r = append(*r, finding("refused", o, base.To(fieldPath(field)...), message, refusedRemedy))
	}
	if errors.Is(err, kube.ErrNotServed) {
		blame("apiVersion", err.Error())
		return nil
	}
	failed, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !isVerdict(failed) {
		return err
	}
	before, status := len(*r), failed.Status()
	// A refused patch quotes the whole object before it names the fields.
	_, strict, _ := strings.Cut(status.Message, "strict decoding error: ")
	for _, match := range regexp.MustCompile(`(?:unknown|duplicate) field "([^"]+)"`).FindAllStringSubmatch(strict, -1) {
		blame(match[1], match[0])
	}
	if status.Details != nil && len(*r) == before {
		for _, cause := range status.Details.Causes {
			if cause.Field != "" && cause.Field != "<nil>" {
				blame(cause.Field, cause.Message)
			}
		}
	}
	if len(*r) == before {
		blame("", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return nil
}

func isVerdict(err *apierrors.StatusError) bool {
	switch err.Status().Code {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusConflict,
		http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return true
	}
	// Server-side apply reports an object that does not fit its schema as a fault of its own.
	return strings.Contains(err.Error(), "failed to create typed patch object")
}

// fieldPath reads Kubernetes's spelling, such as spec.ports[0].name.
func fieldPath(field string) tree.Path {
	return strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}
