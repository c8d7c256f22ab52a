//go:build !(amd64 || arm64) || purego

package alpha

func premultiplyVector([]byte) int { return 0 }
