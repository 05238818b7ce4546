package gitref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const remoteTimeout = time.Minute

// Followed returns the commit that Argo CD reads for a repository's URL and revision, or "" if there is none.
//
// It asks the clone's remote that has that URL, or else origin, or else the only remote. It never contacts an
// address that the clone does not have. A clone with no such remote answers from its own branches and tags.
func Followed(ctx context.Context, dir, url, revision string) (string, error) {
	remote, err := remoteFor(ctx, dir, url)
	if err != nil {
		return "", err
	}
	if remote != "" {
		ctx, cancel := context.WithTimeout(ctx, remoteTimeout)
		defer cancel()
		listing, err := line(ctx, dir, "ls-remote", "--end-of-options", remote, revision)
		if err != nil {
			return "", fmt.Errorf("ask %s which commit Argo CD follows: %w", remote, err)
		}
		ids := map[string]string{}
		for entry := range strings.Lines(listing) {
			id, ref, _ := strings.Cut(strings.TrimSpace(entry), "\t")
			ids[ref] = id
		}
		if id := cmp.Or(ids[revision], ids["refs/heads/"+revision], ids["refs/tags/"+revision]); id != "" {
			commit, err := Resolve(ctx, dir, id)
			if err != nil {
				return "", fmt.Errorf("%s has newer commits on %s than this clone; run `git pull`", remote, revision)
			}
			return commit, nil
		}
	}
	commit, err := Resolve(ctx, dir, revision)
	if errors.Is(err, ErrNoCommit) {
		return "", nil
	}
	return commit, err
}

func remoteFor(ctx context.Context, dir, url string) (string, error) {
	listing, err := line(ctx, dir, "remote")
	remotes := strings.Fields(listing)
	for _, remote := range remotes {
		if address, _ := line(ctx, dir, "remote", "get-url", "--", remote); address == url {
			return remote, nil
		}
	}
	switch {
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	case len(remotes) == 1:
		return remotes[0], nil
	}
	return "", err
}
