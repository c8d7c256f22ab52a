//go:build purego || !(amd64 || arm64)

package pixel

func linearizeVector(_, _ []byte, _ uint32) int { return 0 }
func halveVector(_, _, _ []byte) int            { return 0 }
func paethVector(_, _, _ []byte, _ int) int     { return 0 }
