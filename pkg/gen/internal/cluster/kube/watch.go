package kube

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// watchSeconds is how long one connection of a watch lasts. A connection that outlasts it has died in silence.
const watchSeconds = 60

// Watcher is told what becomes of a collection.
type Watcher[T any] interface {
	// Listed gives the whole collection: at the start, and whenever the server no longer has the changes since.
	Listed(all []T)
	Changed(object T, deleted bool)
	// Connected is called with nil whenever changes start to flow, and with the cause whenever they stop.
	Connected(err error)
}

// Watch reports every change to a collection until ctx ends. After a break it resumes where it was.
func Watch[T any](ctx context.Context, c *Client, r Resource, w Watcher[T]) {
	for version := ""; ctx.Err() == nil; {
		err := c.Login()
		if err == nil && version == "" {
			var all []T
			if version, err = each(ctx, c, r, func(item T) { all = append(all, item) }); err == nil {
				w.Listed(all)
			}
		}
		if err == nil {
			version, err = follow(ctx, c, r, version, w)
		}
		if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
			version = ""
		}
		if err != nil {
			w.Connected(err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

// follow reads one connection's changes after a resource version, and returns the last version that it saw.
func follow[T any](ctx context.Context, c *Client, r Resource, version string, w Watcher[T]) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, watchSeconds*time.Second+c.timeout)
	defer cancel()
	stream, err := c.request(Request{Verb: "GET", Path: r.Path(), Query: r.selected(url.Values{
		"watch": {"true"}, "resourceVersion": {version}, "allowWatchBookmarks": {"true"},
		"timeoutSeconds": {strconv.Itoa(watchSeconds)},
	})}).Stream(ctx)
	if err != nil {
		return version, err
	}
	defer stream.Close()
	w.Connected(nil)
	for decoder := json.NewDecoder(stream); ; {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) {
			return version, nil
		} else if err != nil {
			return version, err
		}
		if event.Type == watch.Error {
			refusal := &apierrors.StatusError{}
			return version, errors.Join(refusal, json.Unmarshal(event.Object, &refusal.ErrStatus))
		}
		var object T
		var meta struct{ Metadata metav1.ListMeta }
		if err := errors.Join(json.Unmarshal(event.Object, &object), json.Unmarshal(event.Object, &meta)); err != nil {
			return version, err
		}
		if version = meta.Metadata.ResourceVersion; event.Type != watch.Bookmark {
			w.Changed(object, event.Type == watch.Deleted)
		}
	}
}
