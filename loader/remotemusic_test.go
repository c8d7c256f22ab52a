//go:build !js && !satchel_lite

package loader_test

import (
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

func TestALongTrackMountsAndLoadsInThreeRequests(t *testing.T) {
	noise := make([]byte, 9<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	wav, _ := binary.Append([]byte("RIFF\x00\x00\x00\x00WAVEfmt "), binary.LittleEndian, []uint32{16, 1 | 2<<16, 44100, 4 * 44100, 4 | 16<<16})
	wav = binary.LittleEndian.AppendUint32(append(wav, "data"...), uint32(len(noise)))
	flac := loader.Must(os.ReadFile("../formats/sound/testdata/s16.flac"))
	for key, start := range map[string][]byte{"a.wav": wav, "a.flac": flac} {
		dir, requests := t.TempDir(), new(atomic.Int64)
		track := formats.Item{
			Entry: formats.Entry{Key: key, Path: key, Type: formats.Audio, Flags: "stream"},
			Read:  func() ([]byte, error) { return slices.Concat(start, noise), nil },
		}
		if err := bpkg.Write(filepath.Join(dir, "game.bpkg"), []formats.Item{track}, formats.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
		}))
		defer server.Close()
		m := loader.New(loader.Options{CacheDir: t.TempDir()})
		defer m.Close()
		if err := m.Mount(server.URL + "/game.bpkg"); err != nil {
			t.Fatal(err)
		}
		if _, err := m.Load(key); err != nil || requests.Load() != 3 {
			t.Errorf("%s took %d requests: %v", key, requests.Load(), err)
		}
	}
}
