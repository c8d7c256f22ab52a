// Chart runs the benchmarks that have a target, and draws docs/performance.svg.
// From the repository's root:
//
//	SATCHEL_CORPUS=$(bench/corpus.sh) go run ./bench/chart
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// A row is one bar: a metric of a benchmark, which says how many times as fast Satchel is.
type row struct {
	label, benchmark, metric string
	target                   float64
}

var rows = []row{
	{"Pingus sprites from a pack, until drawn", "Sprites/pingus-data/pack", "x-serial-drawn", 5},
	{"… to the last image", "Sprites/pingus-data/pack", "x-serial", 7},
	{"… from a folder, first run", "Sprites/pingus-data/loose-first", "x-serial", 1.6},
	{"… from a folder, later run", "Sprites/pingus-data/loose-later", "x-serial", 4},
	{"Minetest sprites from a pack, until drawn", "Sprites/minetest-data/pack", "x-serial-drawn", 5},
	{"… to the last image", "Sprites/minetest-data/pack", "x-serial", 7},
	{"… from a folder, first run", "Sprites/minetest-data/loose-first", "x-serial", 1.6},
	{"… from a folder, later run", "Sprites/minetest-data/loose-later", "x-serial", 4},
	{"OBJ text of a million triangles", "OBJ/alike/text", "x-plain", 4},
	{"… from a pack", "OBJ/alike/pack", "x-plain", 25},
	{"Mounting 100,000 entries", "Mount/100000/bpkg", "x-plain", 10},
	{"Five flags on a 4096-pixel image", "TextureFlags/4096", "x-plain", 5},
	{"WAV effects, resampled", "Effects/wav/Load", "x-plain", 5},
	{"A million numbers of typed JSON", "TypedJSON/million-int32/bpkg", "x-plain", 20},
	{"1,000 sprites over HTTP", "RemoteSprites", "x-plain", 10},
	{"Repacking 10,000 files", "Rebuild/pingus-data", "x-full", 20},
}

// runs are arguments for -bench and -benchtime, which between them measure every row.
var runs = [][2]string{
	{"^BenchmarkSprites$", "1x"}, {"OBJ/alike|TextureFlags/4096|Effects/wav/Load|TypedJSON/million-int32/bpkg|Mount/100000/bpkg", "15x"},
	{"RemoteSprites", "3x"}, {"Rebuild/pingus", "3x"},
}

func main() {
	if os.Getenv("SATCHEL_CORPUS") == "" {
		log.Fatal("the chart needs real sprites: set SATCHEL_CORPUS=$(bench/corpus.sh)")
	}
	var results bytes.Buffer
	for _, run := range runs {
		test := exec.Command("go", "test", "-run", "^$", "-timeout", "1h", "-bench", run[0], "-benchtime", run[1], "./bench")
		test.Stdout, test.Stderr = io.MultiWriter(&results, os.Stdout), os.Stderr
		if err := test.Run(); err != nil {
			log.Fatal(err)
		}
	}
	svg, err := draw(results.String())
	if err == nil {
		err = os.WriteFile("docs/performance.svg", svg, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (r row) find(results string) (float64, error) {
	line := regexp.MustCompile(`(?m)^Benchmark` + r.benchmark + `(?:-\d+)?\s.*\s([\d.]+) ` + r.metric + `(?:\s|$)`).FindStringSubmatch(results)
	if line == nil {
		return 0, fmt.Errorf("%s reported no %s", r.benchmark, r.metric)
	}
	return strconv.ParseFloat(line[1], 64)
}

func draw(results string) ([]byte, error) {
	const left, top, step, decade, width = 290, 44, 22, 170, 780
	x := func(ratio float64) float64 { return left + decade*math.Log10(max(ratio, 1)) }
	bottom := top + step*len(rows)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="24" font-weight="bold">Times as fast as the plain way (a black mark is the target)</text>
`, width, bottom+30, left)
	for _, ratio := range []float64{1, 2, 5, 10, 20, 50, 100, 200, 500} {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%[1]f" y="%[4]d" text-anchor="middle" fill="#555">%[5]g</text>`+"\n",
			x(ratio), top, bottom, bottom+18, ratio)
	}
	for i, r := range rows {
		ratio, err := r.find(results)
		if err != nil {
			return nil, err
		}
		y, colour := top+step*i, "#2a7ab9"
		if ratio < r.target {
			colour = "#e0973a"
		}
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+15, r.label)
		svg = fmt.Appendf(svg, `<rect x="%d" y="%d" width="%.0f" height="14" fill="%s"/>`, left, y+4, x(ratio)-left, colour)
		svg = fmt.Appendf(svg, `<path d="M%.0f %dv18" stroke="black" stroke-width="2"/>`, x(r.target), y+2)
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d">%.1f</text>`+"\n", x(max(ratio, r.target))+6, y+15, ratio)
	}
	return append(svg, "</svg>\n"...), nil
}
