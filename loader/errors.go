package loader

import (
	"errors"
	"fmt"

	"github.com/satchel/satchel/formats"
)

// loadError is one link of a chain: load "a.tmx": needs "b.png": not found.
// Its text is made only when asked for, since a missing key's costs a search.
type loadError struct {
	verb, key  string
	next, last *loadError // nil in the last link
	cause      error      // in the last link
}

// link puts one more link before err.
func link(verb, key string, err error) error {
	next, ok := err.(*loadError) //nolint:errorlint // only direct links join the chain
	switch {
	case !ok:
		return &loadError{verb: verb, key: key, cause: err}
	case next.last == nil:
		return &loadError{verb: verb, key: key, next: next, last: next}
	}
	return &loadError{verb: verb, key: key, next: next, last: next.last}
}

// Unwrap skips to the last link, so that a long chain costs no more than a short one.
func (e *loadError) Unwrap() error {
	if e.last != nil {
		return e.last
	}
	return e.cause
}

func (e *loadError) Error() string {
	const mostLinks = 32
	var text []byte
	for links := 0; e.next != nil; links++ {
		if links == mostLinks {
			return fmt.Sprintf("%s...: %v", text, e.last)
		}
		text, e = fmt.Appendf(text, "%s %q: ", e.verb, e.key), e.next
	}
	return fmt.Sprintf("%s%s %q: %v", text, e.verb, e.key, e.cause)
}

// lacksDecoder reports whether err says that the asset itself, not one that it needs, is of a format without a decoder.
func lacksDecoder(err error) bool {
	_, indirect := errors.AsType[*loadError](err)
	return !indirect && errors.Is(err, formats.ErrUnsupported)
}

// stopped is the error of work that was cancelled. Its result is kept nowhere.
type stopped struct{ cause error }

func (e *stopped) Error() string { return e.cause.Error() }
func (e *stopped) Unwrap() error { return e.cause }

func isStopped(err error) bool {
	_, ok := errors.AsType[*stopped](err)
	return ok
}
