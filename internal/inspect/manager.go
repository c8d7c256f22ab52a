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
	m := loader.New(loader.Options{
		Platform: p, Logger: logger, Limits: s.Limits, Headless: true, Budget: 32 << 20,
		CacheDir: os.DevNull, MaxImageSize: int(s.Limits.OrDefault().ImageSide),
	})
	options := []loader.MountOption{loader.DownloadCache(0)}
	if s.Options.FollowLinks {
		options = append(options, loader.FollowLinks())
	}
	for _, location := range s.Locations {
		if err := m.Mount(location, options...); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}
