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
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/assetdb"
	"github.com/satchel/satchel/loader"
)

// raceFile times mounting each kind of container and loading a file from it as
// a T, beside reading the loose file and giving it to plain.
func raceFile[T any](b *testing.B, key string, data []byte, plain func(data []byte) error, kinds ...string) {
	one := files{key: data}
	folder := one.folder(b)
	for _, kind := range kinds {
		b.Run(kind, func(b *testing.B) {
			location := folder
			switch kind {
			case "bpkg":
				location = one.pack(b)
			case "db":
				location = filepath.Join(b.TempDir(), "assets.db")
				check(b, assetdb.Write(location, one.items(), formats.WriteOptions{}))
			}
			race(b, timed(b, func() error { return plain(loader.Must(os.ReadFile(filepath.Join(folder, key)))) }), mounted(b, location, loading[T](key)))
		})
	}
}

func raceJSON[T any](b *testing.B, value T) {
	raceFile[T](b, "a.json", loader.Must(json.Marshal(value)), func(data []byte) error { return json.Unmarshal(data, new(T)) }, "folder", "bpkg", "db")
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
	raceFile[[]benchItem](b, "a.csv", text, func(data []byte) error {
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
	var kept asset.Script
	raceFile[asset.Script](b, "a.lua", bytes.Repeat([]byte("if door.open then walk(3) end\n"), 30_000), func(data []byte) error {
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
	raceFile[asset.Material](b, "a.mtl", text, func(data []byte) error {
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
