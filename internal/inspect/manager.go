package inspect

import (
	"errors"
	"log/slog"
	"os"

	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

// NewManager mounts the sources as a game on platform p would, but needs no display and keeps no files.
func NewManager(s *build.Sources, p platform.Flags, logger *slog.Logger) (*loader.Manager, error) {
	return Mount(s.Locations, s.Options.FollowLinks, loader.Options{
		Platform: p, Logger: logger, Limits: s.Limits, Headless: true, Budget: 32 << 20,
		MaxImageSize: int(s.Limits.OrDefault().ImageSide),
	})
}

// Mount returns a Manager of locations that keeps no cooked files or downloads.
func Mount(locations []string, followLinks bool, o loader.Options) (*loader.Manager, error) {
	o.CacheDir = os.DevNull
	m := loader.New(o)
	options := []loader.MountOption{loader.DownloadCache(0)}
	if followLinks {
		options = append(options, loader.FollowLinks())
	}
	for _, location := range locations {
		if err := m.Mount(location, options...); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}
