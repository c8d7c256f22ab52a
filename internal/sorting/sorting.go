//go:build !wasm

// Package sorting is the sorts of package slices, for code that a web game links.
// There each type that slices sorts adds up to 40 kB, so all types share one sort.
package sorting

import "slices"

// Sort is [slices.SortFunc].
func Sort[E any](s []E, compare func(a, b E) int) { slices.SortFunc(s, compare) }

// Stable is [slices.SortStableFunc].
func Stable[E any](s []E, compare func(a, b E) int) { slices.SortStableFunc(s, compare) }
