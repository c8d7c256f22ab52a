package gpu

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/satchel/satchel/formats"
)

const row = 8 << 10

// upload takes rows from p in the background, and counts them.
func upload(p *Pacer, rows int) *atomic.Int64 {
	var taken atomic.Int64
	go func() {
		for left := rows; left > 0; left = rows - int(taken.Load()) {
			taken.Add(int64(p.take(left, row)))
		}
	}()
	synctest.Wait()
	return &taken
}

func TestEachTickLetsItsShareThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Pacer
		if got := upload(&p, 5000).Load(); got != 5000 {
			t.Fatalf("before the first tick only %d rows went", got)
		}
		p.Tick()
		taken := upload(&p, 5000)
		for tick := int64(1); tick <= 3; tick++ {
			if got := taken.Load() * row; got != tick*bytesPerTick {
				t.Fatalf("%d bytes went in %d ticks", got, tick)
			}
			p.Tick()
			synctest.Wait()
		}
		defer p.Hurry()()
		if synctest.Wait(); taken.Load() != 5000 {
			t.Fatalf("only %d rows went in a hurry", taken.Load())
		}
	})
}

func TestUploadsGoOnWhenTicksStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Pacer
		p.Tick()
		taken := upload(&p, 5000)
		time.Sleep(time.Second)
		if taken.Load() != 5000 {
			t.Fatalf("only %d rows went", taken.Load())
		}
	})
}

// These tests have no display and no game.
func TestBeforeTheGameStartsTheLargestImageIsAssumed(t *testing.T) {
	if _, err := NewImage(2049, 1, 2048); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("one over gives %v", err)
	}
	img, err := NewImage(2048, 1, 2048)
	if err != nil {
		t.Fatal(err)
	}
	Write(img, make([]byte, 4*2048), nil)
	if api := Graphics(); api != 0 {
		t.Errorf("the graphics API is %v", api)
	}
}
