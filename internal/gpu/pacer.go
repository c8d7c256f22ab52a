package gpu

import (
	"sync"
	"time"
)

const (
	// bytesPerTick is what a tick can upload in well under 2 ms.
	bytesPerTick = 1 << 20
	// imageOverhead stands for the work that any image costs, in bytes.
	imageOverhead = 16 << 10
	// timePerTick is how much of a tick loading may fill where it shares one thread with the game.
	timePerTick = 10 * time.Millisecond
	// patience is how long after the last tick the game is taken to have no frames to protect.
	patience = 250 * time.Millisecond
	// yieldPatience is how long Yield waits for a tick.
	yieldPatience = 2 * time.Second
)

// Pacer shares out each tick's uploads. It holds nothing back until the first
// Tick, nor once ticks stop. The zero Pacer is ready to use; a nil one never waits.
type Pacer struct {
	mu       sync.Mutex
	lastTick time.Time
	idle     bool // Yield has waited in vain since the last tick
	left     int
	hurried  int
	changed  chan struct{} // closed to wake those who wait; nil while nobody does
}

// Tick begins a new allowance.
func (p *Pacer) Tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastTick, p.left, p.idle = time.Now(), bytesPerTick, false
	p.wake()
}

// Hurry lets every upload through until its result is called.
func (p *Pacer) Hurry() (done func()) {
	add := func(n int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hurried += n
		p.wake()
	}
	add(1)
	return func() { add(-1) }
}

// Pacing reports whether uploads are being held back.
func (p *Pacer) Pacing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pacing()
}

func (p *Pacer) pacing() bool { return p.hurried == 0 && time.Since(p.lastTick) < patience }

func (p *Pacer) wake() {
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

// take waits for an allowance, and returns how many of rows may be written now.
func (p *Pacer) take(rows, stride int) int {
	if p == nil {
		return rows
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.pacing() {
		if fit := min(rows, p.left/stride); fit == rows || fit > 0 && rows*stride > bytesPerTick/4 {
			p.left -= fit*stride + imageOverhead
			return fit
		}
		p.wait(patience - time.Since(p.lastTick))
	}
	return rows
}

// Yield waits for the next tick if this one's share of the time is used up. A late
// tick does not show that ticks have stopped, since loading is what holds them up.
func (p *Pacer) Yield() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.lastTick; p.hurried == 0 && !p.idle && !last.IsZero() && time.Since(last) > timePerTick {
		p.idle = !p.wait(yieldPatience) && p.lastTick.Equal(last)
	}
}

// wait lets go of the lock until a tick, a Hurry, or the time is up.
func (p *Pacer) wait(most time.Duration) (woken bool) {
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	changed, timeout := p.changed, time.After(most)
	p.mu.Unlock()
	defer p.mu.Lock()
	select {
	case <-changed:
		return true
	case <-timeout:
		return false
	}
}
