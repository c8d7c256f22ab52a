//go:build purego || !(amd64 || arm64)

package pixel

func lookUpVector(_, _ []byte, _ uint32, _ *[256]byte) int { return 0 }
func halveVector(_, _, _ []byte) int                       { return 0 }
func paethVector(_, _, _ []byte, _ int) int                { return 0 }
