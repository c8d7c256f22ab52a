package sound

const (
	// loopSeconds is how long a loop goes on: over two years, and still no overflow at any rate.
	loopSeconds = 4 * maxSeconds
	// shortLoop is the most frames that are kept, sooner than sought and decoded at each turn.
	shortLoop = 1 << 18
)

// Loop plays s up to info's LoopEnd, and then from its LoopStart again, for
// years. Resample the result and not s, so that the seam is exact.
func Loop(s Signal, info Info) Signal {
	if info.LoopStart >= info.LoopEnd {
		return s // there is nothing to repeat
	}
	return &loop{source: s, start: info.LoopStart, end: info.LoopEnd, frames: loopSeconds * int64(info.Rate)}
}

type loop struct {
	source     Signal
	start, end int64
	frames     int64
	body       Samples // as much of a short loop as has been played through
}

func (l *loop) Len() int64 { return l.frames }

func (l *loop) ReadFrames(dst []float32, from int64) error {
	for len(dst) > 0 {
		if from >= l.end {
			from = l.start + (from-l.start)%(l.end-l.start)
		}
		part := dst[:min(int64(len(dst)), 2*(l.end-from))]
		next, known := from+int64(len(part)/2), l.start+l.body.Len()
		if from >= l.start && next <= known {
			copy(part, l.body[2*(from-l.start):])
		} else if err := l.source.ReadFrames(part, from); err != nil {
			return err
		} else if l.end-l.start <= shortLoop && from <= known && known < next {
			l.body = append(l.body, part[2*(known-from):]...)
		}
		dst, from = dst[len(part):], next
	}
	return nil
}
