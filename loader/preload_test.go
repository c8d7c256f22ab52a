package loader_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/loader"
)

func TestPreloadReportsEachFailureAndLoadsTheRest(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "a", "b.note": "broken", "c.png": "?", "d.fbx": "Kaydara FBX Binary"})
	batch := g.preload("*", "levels/**")
	err := batch.Wait()
	mentions(t, err, `load "b.note"`, `load "c.png"`, `"levels/**"`)
	equal(t, "a pattern that matches nothing", errors.Is(err, fs.ErrNotExist), true)
	equal(t, "a glob minds a format without a decoder", strings.Contains(err.Error(), `load "d.fbx"`), false)
	equal(t, "progress", batch.Progress(), 1)
	equal(t, "assets", g.Stats().Assets, 1)
	mentions(t, g.preload("d.fbx").Wait(), "FBX")
}

func TestProgressIsByBytesAndCountsDependencies(t *testing.T) {
	slow := "slow" + strings.Repeat(".", 30_000)
	g := newGame(t, loader.Options{}, files{
		"level.fres": descriptor("level", "level.txt", "quick.lua", "slow.note"), "level.txt": "",
		"quick.lua": strings.Repeat("-", 10_000), "slow.note": slow,
	})
	decoding := newGate(t, slow)
	batch := g.preload("level")
	<-decoding.reached
	last := 0.0
	eventually(t, func() bool {
		now := batch.Progress()
		equal(t, "going backwards", now < last, false)
		last = now
		return now > 0.24
	})
	equal(t, "a quarter", last < 0.26 && !batch.Done(), true)
	decoding.open()
	check(t, batch.Wait())
	equal(t, "the end", batch.Progress(), 1)
}

func TestCancellingStopsTheWork(t *testing.T) {
	many := files{}
	for i := range 500 {
		many[fmt.Sprint(i, ".note")] = "queued"
	}
	g := newGame(t, loader.Options{}, many)
	decoding := newGate(t, "queued")
	ctx, cancel := context.WithCancel(context.Background())
	batch := g.Preload(ctx, "**")
	<-decoding.reached
	cancel()
	decoding.open()
	eventually(t, batch.Done)
	equal(t, "the error", batch.Err().Error(), context.Canceled.Error())
	equal(t, "more decoded than there are workers", g.Stats().Misses > int64(runtime.GOMAXPROCS(0)), false)
	g.note("499.note")
}

func TestALoadThatJoinedACancelledBatchStillSucceeds(t *testing.T) {
	g := newGame(t, loader.Options{}, files{"a.note": "held up\nb.note", "b.note": "b"})
	decoding := newGate(t, "held up")
	ctx, cancel := context.WithCancel(context.Background())
	batch := g.Preload(ctx, "a.note")
	<-decoding.reached
	cancel()
	go decoding.open()
	equal(t, "the note", g.note("a.note").All, "held up(b)")
	equal(t, "the batch", errors.Is(batch.Wait(), context.Canceled), true)
}

func TestUploadsAreSpreadOverTicksAndWaitOvertakes(t *testing.T) {
	picture := noise(1024, 1)
	g := newGame(t, loader.Options{}, files{"a.png": encodePNG(picture), "b.png": square(1024, red), "c.png": square(1024, green)})
	g.Update()
	batch := g.preload("a.png")
	g.until(batch.Done)
	check(t, batch.Err())
	pix := make([]byte, len(picture.Pix))
	g.texture("a.png").Image.ReadPixels(pix)
	equal(t, "the strips make the picture", string(pix) == string(picture.Pix), true)

	g.Update() // and no more: neither call may wait for a tick
	background := g.preload("b.png", "c.png")
	equal(t, "a Load", colourOf(g.texture("b.png").Image), red)
	check(t, background.Wait())
}

func TestLoadAndWaitWorkWhileEveryWorkerIsStuck(t *testing.T) {
	content := files{"urgent/a.note": "a", "urgent/b.note": "b"}
	workers := runtime.GOMAXPROCS(0)
	for i := range workers {
		content[fmt.Sprint("stuck/", i, ".note")] = "stuck"
	}
	g := newGame(t, loader.Options{}, content)
	decoding := newGate(t, "stuck")
	stuck := g.preload("stuck")
	for range workers {
		<-decoding.reached
	}
	g.note("urgent/a.note")
	check(t, g.preload("urgent").Wait())
	decoding.open()
	check(t, stuck.Wait())
}

func TestCloseEndsABatch(t *testing.T) {
	g := newGame(t, loader.Options{}, squares(200, 256))
	g.Update()
	batch := g.preload("**")
	check(t, g.Close())
	eventually(t, batch.Done)
	equal(t, fmt.Sprint(batch.Err()), errors.Is(batch.Err(), loader.ErrClosed), true)
}

func TestTasksThatWaitForOneSlowAssetDoNotAllStart(t *testing.T) {
	content := files{"shared.note": "slow"}
	for i := range 2000 {
		content[fmt.Sprint("users/", i, ".note")] = "user\nshared.note"
	}
	g, decoding := newGame(t, loader.Options{}, content), newGate(t, "slow")
	batch := g.preload("users")
	<-decoding.reached
	time.Sleep(100 * time.Millisecond) // for any that would
	equal(t, "few have started", g.Stats().Misses < int64(20+4*runtime.GOMAXPROCS(0)), true)
	decoding.open()
	check(t, batch.Wait())
}
