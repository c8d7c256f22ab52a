//go:build !(amd64 || arm64) || purego

package band

func sumPlanesVector([]byte, *planes) int { return 0 }

func addRowsVector([]byte, int) int { return 0 }
