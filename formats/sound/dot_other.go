//go:build !amd64 || purego

package sound

func dot(samples, weights []float32) (left, right float32) { return dotGeneric(samples, weights) }
