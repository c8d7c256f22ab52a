//go:build browser

package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"
)

// wasmSize builds a game, and returns its megabytes: as a file, and as a server that uses gzip sends it.
func wasmSize(t *testing.T, args ...string) (file, download float64) {
	output := filepath.Join(t.TempDir(), "game.wasm")
	must(goForWeb(append([]string{"build", "-o", output}, args...)...))
	data := must(os.ReadFile(output))
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(data))
	must(0, w.Close())
	return float64(len(data)) / 1e6, float64(packed.Len()) / 1e6
}

func TestWhatSatchelAddsToAMinimalGame(t *testing.T) {
	bareFile, bareDownload := wasmSize(t, "./testdata/bare")
	t.Logf("without Satchel: %.2f MB, %.2f MB with gzip", bareFile, bareDownload)
	for _, build := range []struct {
		tags           string
		file, download float64 // the most that it may add: a little over the figures in docs/shipping.md
	}{{"satchel_lite", 5.5, 1.3}, {"", 16, 3.6}} {
		file, download := wasmSize(t, "-tags="+build.tags, "./testdata/minimal")
		file, download = file-bareFile, download-bareDownload
		t.Logf("with the tags %q: %+.2f MB, %+.2f MB with gzip", build.tags, file, download)
		if file > build.file || download > build.download {
			t.Errorf("that is over %g MB, or %g MB with gzip", build.file, build.download)
		}
	}
}
