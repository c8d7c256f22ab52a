package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/wwproj"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"satchel": main}) }

// The scripts run with no display. Their own commands are:
//
//	png FILE RGBA...     writes a column of pixels, given in hexadecimal
//	pixels FILE          prints them
//	damage FILE TEXT     changes one byte of TEXT in the file
//	marks FILE.wwproj    prints each change's marker and path
//	serve DIR            serves a folder on the loopback interface, at $URL
//	exits N ARG...       runs satchel, and wants that exit code
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"png": writePNG, "pixels": printPixels, "damage": damage, "marks": printMarks, "serve": serve, "exits": exits,
		},
	})
}

func writePNG(ts *testscript.TestScript, _ bool, args []string) {
	pix, err := hex.DecodeString(strings.Join(args[1:], ""))
	ts.Check(err)
	var file bytes.Buffer
	ts.Check(png.Encode(&file, &image.NRGBA{Pix: pix, Stride: 4, Rect: image.Rect(0, 0, 1, len(args)-1)}))
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file.Bytes(), 0o666))
}

func printPixels(ts *testscript.TestScript, _ bool, args []string) {
	img, err := png.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	for y := range img.Bounds().Dy() {
		r, g, b, a := img.At(0, y).RGBA()
		fmt.Fprintf(ts.Stdout(), "%02x%02x%02x%02x ", r>>8, g>>8, b>>8, a>>8)
	}
}

func damage(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[bytes.Index(data, []byte(args[1]))] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

func printMarks(ts *testscript.TestScript, _ bool, args []string) {
	p, err := wwproj.Parse([]byte(ts.ReadFile(args[0])), formats.Limits{})
	ts.Check(err)
	for _, c := range p.Changes {
		fmt.Fprintln(ts.Stdout(), c.Marker, c.FullPath)
	}
}

func serve(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("satchel", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func TestProgressIsErasedBeforeOtherOutput(t *testing.T) {
	var screen bytes.Buffer
	c := &console{out: &screen, err: &screen, terminal: true}
	c.progress(1, 2)
	c.warn("a\x1b[2Jb")
	bar := "[===============               ] 1/2"
	if want := "\r" + bar + "\r" + strings.Repeat(" ", len(bar)) + "\r" + `warning: "a\x1b[2Jb"` + "\n"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
