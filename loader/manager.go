package loader

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	_ "github.com/satchel/satchel/asset" // registers the built-in decoders
	"github.com/satchel/satchel/cache"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/cookcache"
	"github.com/satchel/satchel/internal/gpu"
	"github.com/satchel/satchel/platform"
	"github.com/satchel/satchel/resolve"
)

// ErrClosed is returned by a Manager after Close. It wraps [fs.ErrClosed].
var ErrClosed = fmt.Errorf("the manager is closed: %w", fs.ErrClosed)

// Options configure a Manager. The zero value is right for a shipped game.
type Options struct {
	Budget   int64          // bytes of assets kept cached; 0 means 256 MiB
	Platform platform.Flags // 0 means detect; any other value is used as it is
	Locale   string         // BCP 47; "" means none
	CacheDir string         // for cooked files and downloads; "" means under os.UserCacheDir, if there is one
	Logger   *slog.Logger   // for warnings and failed reloads; nil means slog.Default

	SampleRate   int            // of the audio context, if the game makes none; 0 means 48,000
	Limits       formats.Limits // what a file may claim
	MaxImageSize int            // longest side of a texture until the GPU's own limit is known; 0 means 8192

	// Placeholders gives a chequered texture, and logs the error, where one
	// fails to load. Hot reload replaces it once the file is repaired.
	Placeholders bool
	// Headless leaves textures blank, for tools that load assets and never draw them.
	Headless bool
}

// Manager loads assets from its mounts and caches them. It is an [fs.FS] of
// their files. Its methods work from any goroutine, before and during RunGame.
type Manager struct {
	view  atomic.Pointer[view]
	cache *cache.LRU[result]
	hits  cache.Counter

	options    Options
	ctx        context.Context // done at Close
	cancel     context.CancelCauseFunc
	background sync.WaitGroup
	spawning   sync.RWMutex // orders spawn with Close

	misses    atomic.Int64
	predicted atomic.Bool // the graphics API is still a guess
	lateLoad  atomic.Pointer[func(LateLoad)]
	choosing  cache.Group[choiceKey, choice]
	flights   cache.Group[flightKey, *result]
	pacer     gpu.Pacer
	cooked    *cookcache.Cache

	mountDefault func() (mounted bool) // tries again what Default could not mount; may be nil

	mounts    mounts
	records   records
	workers   workers
	reloader  reloader
	collector collector
}

// New returns a Manager with nothing mounted.
func New(o Options) *Manager {
	o.Budget, o.MaxImageSize = cmp.Or(o.Budget, 256<<20), cmp.Or(o.MaxImageSize, 8192)
	o.SampleRate, o.Limits = cmp.Or(o.SampleRate, 48000), o.Limits.OrDefault()
	if dir, err := os.UserCacheDir(); o.CacheDir == "" && err == nil {
		o.CacheDir = filepath.Join(dir, "satchel")
	}
	m := &Manager{options: o, cache: cache.NewLRU[result](o.Budget), cooked: cookcache.Open(o.CacheDir, o.Limits)}
	m.ctx, m.cancel = context.WithCancelCause(context.Background())
	m.predicted.Store(o.Platform == 0)
	m.view.Store(newView(&resolve.Namespace{
		Platform: cmp.Or(o.Platform, platform.Detect()),
		Locale:   formats.CanonicalLocale(o.Locale),
		Limits:   o.Limits,
	}, nil, 1))
	return m
}

// Update lets the next tick's share of a Preload through, and brings reloaded
// assets to the game, all at once. Call it once a tick, from the game's Update.
// Loading never waits for it.
func (m *Manager) Update() {
	m.pacer.Tick()
	m.correctGraphics()
	m.commit()
}

// SetLocale chooses the variants for a BCP 47 tag: with "pt-BR", title@pt-BR.png
// comes before title@pt.png, and that before title.png.
func (m *Manager) SetLocale(tag string) {
	_ = m.rearrange(func(next *view) error { // fails only once closed
		next.Locale = formats.CanonicalLocale(tag)
		return nil
	})
}

// Locale returns the current locale.
func (m *Manager) Locale() string { return m.view.Load().Locale }

// Platform returns the flags by which variants are chosen.
func (m *Manager) Platform() platform.Flags {
	m.correctGraphics()
	return m.view.Load().Platform
}

// correctGraphics replaces the predicted graphics API once Ebitengine reports its own.
func (m *Manager) correctGraphics() {
	if !m.predicted.Load() {
		return
	}
	if api := gpu.Graphics(); api != 0 {
		_ = m.rearrange(func(next *view) error { // fails only once closed
			next.Platform = next.Platform&^platform.Graphics | api
			return nil
		})
		m.predicted.Store(false)
	}
}

// Close stops all background work, finishes writing the cook cache and closes
// every mount. Assets that the game holds stay valid, except that music can no longer stream.
func (m *Manager) Close() error {
	m.mounts.mu.Lock()
	m.spawning.Lock()
	m.cancel(ErrClosed)
	m.spawning.Unlock()
	m.view.Store(&view{Namespace: m.view.Load().Over(nil), index: new(cache.Index[record])})
	m.mounts.mu.Unlock()

	defer m.pacer.Hurry()()
	m.cooked.Close()
	err := m.mounts.closeAll()
	m.background.Wait()
	m.reloader.staged.Store(nil)
	m.cache.Clear()
	m.records.clear()
	return err
}

// spawn runs f in the background and has Close wait for it. After Close it does nothing.
func (m *Manager) spawn(f func()) (started bool) {
	m.spawning.RLock()
	defer m.spawning.RUnlock()
	if m.ctx.Err() != nil {
		return false
	}
	m.background.Go(f)
	return true
}

func (m *Manager) logger() *slog.Logger {
	if m.options.Logger != nil {
		return m.options.Logger
	}
	return slog.Default()
}

func (m *Manager) warn(message, key string, err error) {
	m.logger().Warn(message, "key", key, "error", err)
}
