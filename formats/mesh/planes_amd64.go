//go:build !purego

package mesh

// joinVector does what [joinPlanes] does, sixteen words at a time, and returns how many it did.
// It needs only SSE2, which every amd64 CPU has.
//
//go:noescape
func joinVector(differences []uint32, planes []byte) int
