package loader_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/satchel/satchel/internal/gputest"
	"github.com/satchel/satchel/loader"
)

// satchelGoroutines returns the stacks of the goroutines that Satchel has started.
func satchelGoroutines() (stacks []string) {
	all := make([]byte, 1<<20)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if strings.Contains(stack, "/satchel/") && !strings.Contains(stack, "testing.") && !strings.Contains(stack, "gputest.") {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

func TestEachFailedReadGivesAnErrorAndTheNextAttemptWorks(t *testing.T) {
	content := files{
		"level.fres": descriptor("level", "l/a.note", "art/b.png"), "l/a.note": "a\nc.note", "l/c.note": "c",
		"art/b.png": square(4, red), "art.flags": "mipmap", "art/b.png.tags": "hero",
	}
	attempts := map[string]func(*game) error{
		"Load": func(g *game) error {
			_, err := loader.From[note](g.Manager, "level")
			return err
		},
		"Preload": func(g *game) error { return g.preload("**").Wait() },
	}
	for name, attempt := range attempts {
		for failAt := 1; ; failAt++ {
			disk := spy(content)
			disk.failAt = failAt
			g := newGame(t, loader.Options{})
			err := g.MountFS("disk", disk)
			if err != nil {
				check(t, g.MountFS("disk", disk))
			} else {
				err = attempt(g)
			}
			if err != nil && !errors.Is(err, errDisk) {
				t.Fatalf("%s with call %d failing: the error does not name the cause: %v", name, failAt, err)
			}
			reached := disk.count(func() int { return disk.calls }) >= failAt
			disk.count(func() int { disk.failAt = 0; return 0 })
			check(t, attempt(g))
			equal(t, "the note", g.note("level").All, "a(c)")
			equal(t, "mip levels", len(g.texture("art/b.png").Levels), 3)
			check(t, g.Close())
			equal(t, "files left open", disk.open, 0)
			if !reached {
				t.Logf("%s: %d faults injected", name, failAt-1)
				break
			}
		}
	}
	eventually(t, func() bool { return len(satchelGoroutines()) == 0 })
}

func TestEverythingAtOnceThenClose(t *testing.T) {
	layer := func(text string) files {
		f := squares(8, 64)
		for i := range 8 {
			f[fmt.Sprint(i, ".note")] = fmt.Sprint(text, "\n", i+1, ".note")
		}
		f["8.note"], f["8@ja.note"], f["0.png"] = text, text+" ja", square(64+len(text), green)
		return f
	}
	g, dir := watching(t, loader.Options{Budget: 40 << 10}, layer("base"))
	pack := layer("in a mod").pack(t, filepath.Join(t.TempDir(), "mod.bpkg"))
	held := g.note("0.note")
	key := func(r *rand.Rand) string { return fmt.Sprint(r.IntN(8), []string{".png", ".note"}[r.IntN(2)]) }
	var saving sync.Mutex
	actions := []func(r *rand.Rand) error{
		func(r *rand.Rand) error { _, err := g.Load(key(r)); return err },
		func(r *rand.Rand) error { _, err := g.Load(key(r)); return err },
		func(r *rand.Rand) error { _, err := g.ReadFile(key(r)); g.Assets(); return err },
		func(*rand.Rand) error { return g.preload("**").Wait() },
		func(r *rand.Rand) error {
			ctx, cancel := context.WithTimeout(context.Background(), time.Duration(r.IntN(500))*time.Microsecond)
			defer cancel()
			if err := g.Preload(ctx, "**").Wait(); ctx.Err() == nil {
				return err
			}
			return nil
		},
		func(r *rand.Rand) error {
			err := g.Mount(pack)
			g.SetLocale([]string{"", "ja"}[r.IntN(2)])
			time.Sleep(time.Duration(r.IntN(20)) * time.Millisecond)
			defer time.Sleep(time.Duration(r.IntN(20)) * time.Millisecond)
			return errors.Join(err, g.Unmount(pack))
		},
		func(r *rand.Rand) error {
			saving.Lock()
			defer saving.Unlock()
			save(t, dir, "8.note", fmt.Sprint("saved ", r.Int()))
			time.Sleep(25 * time.Millisecond)
			return nil
		},
	}
	storm := func(ticks int, end func()) {
		ctx, stop := context.WithCancel(context.Background())
		var all sync.WaitGroup
		for i, act := range actions {
			all.Go(func() {
				for r := rand.New(rand.NewPCG(1, uint64(i))); ctx.Err() == nil; time.Sleep(100 * time.Microsecond) {
					if err := act(r); err != nil && !errors.Is(err, loader.ErrClosed) {
						t.Error(err)
						return
					}
				}
			})
		}
		for range ticks {
			g.Update()
			gputest.Frame()
			equal(t, "notes in the chain", strings.Count(held.All, "("), 8)
			time.Sleep(2 * time.Millisecond)
		}
		end()
		stop()
		all.Wait()
	}
	storm(60, func() {})
	g.SetLocale("")
	save(t, dir, "8.note", "last")
	g.until(func() bool { return held.All == strings.Repeat("base(", 8)+"last"+strings.Repeat(")", 8) })

	storm(10, func() { check(t, g.Close()) })
	equal(t, "the pack is open", isOpen(pack), false)
	eventually(t, func() bool { return len(satchelGoroutines()) == 0 })
}
