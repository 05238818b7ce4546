//go:build (controllers || containers) && linux

package k8s

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// Watch reports every version of every object, in order, until the process ends.
func (r Resource[T]) Watch(changed func(object T, deleted bool)) {
	report := func(item any, deleted bool) {
		if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
			item = missed.Obj
		}
		var object T
		data, err := json.Marshal(item)
		if err == nil {
			err = json.Unmarshal(data, &object)
		}
		if err != nil {
			panic(err) // T does not describe this resource
		}
		changed(object, deleted)
	}
	group := schema.FromAPIVersionAndKind(r.apiVersion, "").GroupVersion()
	client := dynamic.NewForConfigOrDie(r.client.Config).Resource(group.WithResource(r.plural))
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: &cache.ListWatch{ListWithContextFunc: listAll(client), WatchFuncWithContext: client.Watch},
		ObjectType:    &unstructured.Unstructured{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(item any) { report(item, false) },
			UpdateFunc: func(_, item any) { report(item, false) },
			DeleteFunc: func(item any) { report(item, true) },
		},
	})
	go informer.RunWithContext(context.Background())
}

// listAll waits for a kind whose CRD is not installed yet.
func listAll(client dynamic.ResourceInterface) cache.ListWithContextFunc {
	return func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		for ; ; time.Sleep(time.Second) {
			if list, err := client.List(ctx, options); !apierrors.IsNotFound(err) {
				return list, err
			}
		}
	}
}

// History holds every version that each object has had, in groups. A scenario can therefore ask what happened
// between two moments, and miss nothing that was over quickly.
type History[T any] struct {
	lock   sync.Mutex
	groups map[string][]Change[T]
}

// Change is one version of an object.
type Change[T any] struct {
	Name    string
	Object  T
	Deleted bool
	Seen    time.Time
}

// Record starts a History. The function key gives an object's group, and its name in that group.
func (r Resource[T]) Record(key func(T) (group, name string)) *History[T] {
	h := &History[T]{groups: map[string][]Change[T]{}}
	r.Watch(func(object T, deleted bool) {
		group, name := key(object)
		h.lock.Lock()
		defer h.lock.Unlock()
		h.groups[group] = append(h.groups[group], Change[T]{name, object, deleted, time.Now()})
	})
	return h
}

// Changes returns a group's changes so far, oldest first.
func (h *History[T]) Changes(group string) []Change[T] {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.Clip(h.groups[group])
}

// Now returns the objects of a group that exist, sorted by name.
func (h *History[T]) Now(group string) []T {
	latest := map[string]Change[T]{}
	for _, change := range h.Changes(group) {
		latest[change.Name] = change
	}
	var objects []T
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if !latest[name].Deleted {
			objects = append(objects, latest[name].Object)
		}
	}
	return objects
}
