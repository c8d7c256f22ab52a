package gpu

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestYieldLetsATickInAfterASlowFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Pacer
		yields := func(when string, want time.Duration) {
			start := time.Now() // of the test's own clock
			if p.Yield(); time.Since(start) != want {
				t.Errorf("%s it waited %v, want %v", when, time.Since(start), want)
			}
		}
		yields("before any tick", 0)
		p.Tick()
		yields("early in a tick", 0)
		time.Sleep(time.Second)
		time.AfterFunc(time.Second, p.Tick)
		yields("after a slow frame", time.Second)
		time.Sleep(time.Second)
		yields("when ticks stop", yieldPatience)
		yields("once they have stopped", 0)
	})
}
