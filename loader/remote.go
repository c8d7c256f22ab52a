package loader

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/remote"
)

// Header sends a header with every request for a pack that is mounted by URL.
func Header(name, value string) MountOption {
	return func(o *mountOptions) {
		if o.remote.Header == nil {
			o.remote.Header = map[string]string{}
		}
		o.remote.Header[name] = value
	}
}

// Timeout sets how long a pack's server may stay silent, before or during its answer. The default is 15 s.
func Timeout(d time.Duration) MountOption { return func(o *mountOptions) { o.remote.Timeout = d } }

// Attempts sets how often each request to a pack's server is tried, in all. The default is 4.
func Attempts(n int) MountOption { return func(o *mountOptions) { o.remote.Attempts = n } }

// DownloadCache bounds the bytes that all packs mounted by URL keep in Options.CacheDir.
// The default is 1 GiB, and with 0 this pack keeps nothing there.
func DownloadCache(bytes int64) MountOption {
	return func(o *mountOptions) {
		if o.remote.CacheBytes = bytes; bytes <= 0 {
			o.container.CacheDir = ""
		}
	}
}

func (m *Manager) openRemote(location string, o mountOptions) (formats.Container, error) {
	name := remote.Redact(location)
	if o.remote.Limits = o.container.Limits; o.container.CacheDir != "" {
		o.remote.CacheDir = filepath.Join(o.container.CacheDir, "downloads")
	}
	o.remote.Warn = func(err error) { m.logger().Warn("a mount has a fault", "mount", name, "error", err) }
	pack, err := remote.Open(location, o.remote)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return pack, nil
}

// withoutSecrets leaves out a URL's user, password and query.
func withoutSecrets(location string) string {
	if strings.Contains(location, "://") {
		return remote.Redact(location)
	}
	return location
}
