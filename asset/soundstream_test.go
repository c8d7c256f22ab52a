//go:build !satchel_lite

package asset

import "io"

// PlayerSource returns what a player of s would read, without making an audio context.
func PlayerSource(s *Sound, loop bool) io.ReadSeeker {
	source := &playerSource{sound: s, rate: s.SampleRate(), loop: loop}
	source.report(source.follow())
	return source
}
