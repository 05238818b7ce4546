package apiserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	downloadTimeout = 2 * time.Minute
	maxDownload     = 16 << 20
)

// Downloads fetches pinned files, and keeps them under their checksums.
type Downloads struct {
	// BaseURL serves /REPO/TAG/PATH. Empty means GitHub's raw files.
	BaseURL string
	// CacheDir is where files are kept. Empty means fleetgen/crds in the user's cache folder.
	CacheDir string
}

// Read returns the CRDs of the pinned files. It asks the network only for a file that is not cached intact.
func (d Downloads) Read(ctx context.Context, pins ...Pin) (CRDs, error) {
	crds := CRDs{}
	for _, pin := range pins {
		path, err := d.fetch(ctx, pin)
		if err != nil {
			return nil, fmt.Errorf("download %s of %s %s: %w", pin.Path, pin.Repo, pin.Tag, err)
		}
		if err := crds.readFile(path); err != nil {
			return nil, err
		}
	}
	return crds, nil
}

func (d Downloads) fetch(ctx context.Context, pin Pin) (string, error) {
	dir := d.CacheDir
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cache, "fleetgen", "crds")
	}
	path := filepath.Join(dir, pin.SHA256+".yaml")
	if cached, err := os.ReadFile(path); err == nil && checksum(cached) == pin.SHA256 {
		return path, nil
	}
	data, err := get(ctx,
		fmt.Sprintf("%s/%s/%s/%s", cmp.Or(d.BaseURL, "https://raw.githubusercontent.com"), pin.Repo, pin.Tag, pin.Path))
	if err != nil {
		return "", err
	}
	if got := checksum(data); got != pin.SHA256 {
		return "", fmt.Errorf("its SHA-256 is %s, not the pinned %s", got, pin.SHA256)
	}
	return path, store(path, data)
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxDownload))
}

// store renames into place, so that a run beside this one never reads half a file.
func store(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
