// Package bench_test measures Satchel beside the plain way of doing each job,
// in one run and inside a running game:
//
//	go test -bench . ./bench
package bench_test

import (
	"testing"

	"github.com/satchel/satchel/internal/gputest"
)

// Benchmarks run while the game is held inside Update, where games load. gputest.Frame lets a frame pass.
func TestMain(m *testing.M) { gputest.Main(m) }
