//go:build !satchel_lite

package bench_test

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/loader"
)

// dataFile is one file in a folder, a pack and a database.
type dataFile struct{ key, dir string }

func newDataFile(b *testing.B, key string, data []byte) dataFile {
	f := dataFile{key, b.TempDir()}
	items := []formats.Item{{Entry: formats.Entry{Key: key, Path: key, Type: formats.TypeOf(key)}, Read: func() ([]byte, error) { return data, nil }}}
	for _, err := range []error{
		os.Mkdir(f.in("folder"), 0o777), os.WriteFile(filepath.Join(f.in("folder"), key), data, 0o666),
		bpkg.Write(f.in("bpkg"), items, formats.WriteOptions{}), assetdb.Write(f.in("db"), items, formats.WriteOptions{}),
	} {
		if err != nil {
			b.Fatal(err)
		}
	}
	return f
}

func (f dataFile) in(container string) string { return filepath.Join(f.dir, container) }

// raceData times mounting each container and loading f as a T, in turn with
// reading the loose file and giving it to plain.
func raceData[T any](b *testing.B, f dataFile, plain func(data []byte) error, containers ...string) {
	for _, container := range containers {
		b.Run(container, func(b *testing.B) {
			var ours, theirs []time.Duration
			for b.Loop() {
				runtime.GC() // so that neither side pays for the other's garbage
				start := time.Now()
				m := loader.New(loader.Options{CacheDir: f.in("cache")})
				if err := m.Mount(f.in(container)); err != nil {
					b.Fatal(err)
				}
				loader.Must(loader.From[T](m, f.key))
				ours = append(ours, time.Since(start))
				m.Close()

				runtime.GC()
				start = time.Now()
				if err := plain(loader.Must(os.ReadFile(filepath.Join(f.in("folder"), f.key)))); err != nil {
					b.Fatal(err)
				}
				theirs = append(theirs, time.Since(start))
			}
			slices.Sort(ours)
			slices.Sort(theirs)
			middle := len(ours) / 2
			b.ReportMetric(float64(ours[middle]), "ns/op")
			b.ReportMetric(float64(theirs[middle])/float64(ours[middle]), "x-plain")
		})
	}
}

func raceJSON[T any](b *testing.B, value T) {
	f := newDataFile(b, "a.json", loader.Must(json.Marshal(value)))
	raceData[T](b, f, func(data []byte) error { return json.Unmarshal(data, new(T)) }, "folder", "bpkg", "db")
}

type typedArray[E any] struct {
	Type  string `json:"type"`
	Array []E    `json:"array"`
}

func millionOf[E any](next func(*rand.Rand) E) typedArray[E] {
	level, random := typedArray[E]{"LEVEL", make([]E, 1_000_000)}, rand.New(rand.NewPCG(1, 2))
	for i := range level.Array {
		level.Array[i] = next(random)
	}
	return level
}

type benchItem struct {
	Name   string
	HP     int
	Weight float64
	Rare   bool
}

func benchItems() []benchItem {
	items := make([]benchItem, 20_000)
	for i := range items {
		items[i] = benchItem{fmt.Sprint("item ", i), i * 7, float64(i) / 16, i%3 == 0}
	}
	return items
}

// BenchmarkTypedJSON is beside encoding/json.
func BenchmarkTypedJSON(b *testing.B) {
	b.Run("million-int32", func(b *testing.B) { raceJSON(b, millionOf(func(r *rand.Rand) int32 { return r.Int32N(1000) })) })
	b.Run("million-int", func(b *testing.B) { raceJSON(b, millionOf(func(r *rand.Rand) int { return r.IntN(1_000_000) })) })
	b.Run("million-float64", func(b *testing.B) {
		raceJSON(b, millionOf(func(r *rand.Rand) float64 { return float64(r.IntN(1_000_000)) / 1000 }))
	})
	b.Run("objects", func(b *testing.B) { raceJSON(b, typedArray[benchItem]{"ITEMS", benchItems()}) })
}

// BenchmarkCSV is beside encoding/csv and strconv.
func BenchmarkCSV(b *testing.B) {
	text := []byte("name,hp,weight,rare\n")
	for _, item := range benchItems() {
		text = fmt.Appendf(text, "%s,%d,%v,%v\n", item.Name, item.HP, item.Weight, item.Rare)
	}
	raceData[[]benchItem](b, newDataFile(b, "a.csv", text), func(data []byte) error {
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		var items []benchItem
		for _, r := range rows[1:] {
			items = append(items, benchItem{r[0], loader.Must(strconv.Atoi(r[1])), loader.Must(strconv.ParseFloat(r[2], 64)), loader.Must(strconv.ParseBool(r[3]))})
		}
		if len(items) == 0 {
			b.Fatal("no rows")
		}
		return err
	}, "folder", "bpkg")
}

// BenchmarkScript is beside os.ReadFile and a conversion to string.
func BenchmarkScript(b *testing.B) {
	f := newDataFile(b, "a.lua", bytes.Repeat([]byte("if door.open then walk(3) end\n"), 30_000))
	var kept asset.Script
	raceData[asset.Script](b, f, func(data []byte) error {
		kept.Source = string(data)
		return nil
	}, "folder", "bpkg")
}

// BenchmarkMaterials is beside a loop over an MTL file's lines that keeps each material's numbers.
func BenchmarkMaterials(b *testing.B) {
	var text []byte
	for i := range 1000 {
		text = fmt.Appendf(text, "newmtl m%d\nNs 250.000000\nKa 1.000000 1.000000 1.000000\nKd 0.800000 0.%06d 0.100000\n"+
			"Ks 0.500000 0.500000 0.500000\nNi 1.450000\nd 1.000000\nillum 2\n\n", i, i)
	}
	raceData[asset.Material](b, newDataFile(b, "a.mtl", text), func(data []byte) error {
		library, name := map[string]map[string]any{}, ""
		lines := bufio.NewScanner(bytes.NewReader(data))
		for lines.Scan() {
			switch words := strings.Fields(lines.Text()); {
			case len(words) < 2:
			case words[0] == "newmtl":
				name, library[words[1]] = words[1], map[string]any{}
			default:
				var values []float32
				for _, word := range words[1:] {
					values = append(values, float32(loader.Must(strconv.ParseFloat(word, 32))))
				}
				library[name][words[0]] = values
			}
		}
		return lines.Err()
	}, "folder", "bpkg")
}
