//go:build !amd64 || purego

package mesh

func joinVector([]uint32, []byte) int { return 0 }
