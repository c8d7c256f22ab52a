package build_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/asset"
	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/loader"
	"github.com/satchel/satchel/platform"
)

func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1"))
	must(0, flag.Set("rapid.checks", "25"))
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// save writes files into a new folder in dir.
func save(dir, name string, files map[string]string) string {
	dir = filepath.Join(dir, name)
	must(0, os.MkdirAll(dir, 0o777))
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func pack(output string, sources ...string) string {
	must(build.Job{Sources: sources, Output: output}.Run(context.Background()))
	return output
}

// drawFiles draws from few names, so that two folders often have a key in common.
func drawFiles(t *rapid.T, variants bool) map[string]string {
	one := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	files := map[string]string{"always.txt": one("1", "2")}
	for range rapid.IntRange(0, 8).Draw(t, "files") {
		name := one("", "ui/", "ui/deep dir/") + one("a", "B@2x")
		if variants {
			name += one("", "", "@windows", "@opengl", "@windows+opengl", "@ja", "@ja@linux")
		}
		switch ext := one(".png", ".txt", ".json", ".obj"); ext {
		case ".png":
			img := image.NewNRGBA(image.Rect(0, 0, rapid.IntRange(1, 5).Draw(t, "width"), rapid.IntRange(1, 3).Draw(t, "height")))
			img.Pix = rapid.SliceOfN(rapid.Byte(), len(img.Pix), len(img.Pix)).Draw(t, "pixels")
			var file bytes.Buffer
			must(0, png.Encode(&file, img))
			name += ext
			files[name], files[name+".flags"] = file.String(), one("", "mirrorY", "normalsDX;padPowerOf2", "sRgbToLinear;mipmap")
		case ".json":
			name += ext
			files[name] = one(`{"type":"LEVEL","array":[0,1,2]}`, `{"hp": 3}`)
		case ".obj":
			name += ext
			files[name], files[name+".flags"] = "v 0 0 0\nv 0 1 0\nv "+one("1", "0.1")+" 0 0\nf 1 2 3\n", one("", "flipVertexOrder")
		default:
			name += ext
			files[name] = one("", "one", "two\r\n")
		}
		files[one(name, "ui/")+".tags"] = one("", "hud", "hud\nbig map")
	}
	return files
}

// seen describes all that games on several platforms get from a stack.
func seen(locations ...string) map[string]string {
	all := map[string]string{}
	for _, p := range []platform.Flags{platform.Windows | platform.OpenGL, platform.Windows | platform.Direct3D, platform.Linux | platform.OpenGL} {
		m := loader.New(loader.Options{Platform: p, Headless: true, CacheDir: os.DevNull})
		for _, location := range locations {
			must(0, m.Mount(location))
		}
		for _, locale := range []string{"", "ja"} {
			m.SetLocale(locale)
			for _, key := range m.Find() {
				all[fmt.Sprint(key, " on ", p, " ", locale)] = fmt.Sprint(must(m.Info(key)).Tags, content(m, key))
			}
		}
		m.Close()
	}
	return all
}

func content(m *loader.Manager, key string) string {
	switch loaded := must(m.Load(key)).(type) {
	case *asset.Texture:
		pixels := must(loader.From[asset.Pixels](m, key))
		return fmt.Sprintf("%d %v %x", len(loaded.Levels), pixels.Rect, pixels.Pix)
	case *asset.Model:
		var corners [][3]float32
		for _, i := range loaded.Parts[0].Indices {
			corners = append(corners, loaded.Parts[0].Positions[i])
		}
		return fmt.Sprint(corners)
	}
	return string(must(fs.ReadFile(m, key)))
}

func wantSame(t *rapid.T, what string, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("%s:\ngot  %q\nwant %q", what, got, want)
	}
}

func TestAPackGivesWhatItsFoldersGive(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		base, mod := save(dir, "base", drawFiles(r, true)), save(dir, "mod", drawFiles(r, true))
		job := build.Job{Sources: []string{base, mod}, Output: filepath.Join(dir, "out.bpkg"), Raw: rapid.Bool().Draw(r, "raw")}
		must(job.Run(context.Background()))
		wantSame(r, "the pack", seen(job.Output), seen(base, mod))
	})
}

func TestConversionsRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		chain := rapid.SliceOfN(rapid.SampledFrom(build.Extensions()), 2, 3).Draw(r, "formats")
		source := save(dir, "source", drawFiles(r, !strings.Contains(fmt.Sprint(chain), ".db")))
		want := seen(source)
		for i, ext := range chain {
			source = pack(filepath.Join(dir, fmt.Sprint(i, ext)), source)
			wantSame(r, source, seen(source), want)
		}
		s := must(build.Open([]string{source}, container.Options{}))
		defer s.Close()
		result := must(build.Extraction{Folder: filepath.Join(dir, "back")}.Run(context.Background(), s))
		wantSame(r, "extracted", seen(result.Output), want)
	})
}

func TestAPatchTurnsOldIntoNew(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir, before := t.TempDir(), drawFiles(r, true)
		after := drawFiles(r, true)
		if rapid.Bool().Draw(r, "only adds") {
			maps.Copy(after, before)
		}
		before[".git/HEAD"] = "is in neither the pack nor the fingerprint"
		old, fresh := save(dir, "old", before), save(dir, "new", after)
		shipped := pack(filepath.Join(dir, "old.bpkg"), old)
		job := build.Job{Old: []string{shipped}, Sources: []string{fresh}, Output: filepath.Join(dir, "patch.bpkg")}
		must(job.Run(context.Background()))
		want := seen(fresh)
		wantSame(r, "over the pack", seen(shipped, job.Output), want)
		overFolder := seen(old, job.Output)
		maps.DeleteFunc(overFolder, func(key, _ string) bool { return strings.HasPrefix(key, ".git/") })
		wantSame(r, "over its folder", overFolder, want)
		wantSame(r, "merged", seen(pack(filepath.Join(dir, "merged.bpkg"), shipped, job.Output)), want)
	})
}

func TestARebuildEqualsAFreshBuild(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir, ext := t.TempDir(), rapid.SampledFrom(build.Extensions()).Draw(r, "format")
		first, second := save(dir, "first", drawFiles(r, false)), save(dir, "second", drawFiles(r, false))
		pack(pack(filepath.Join(dir, "again", "out"+ext), first), second)
		pack(filepath.Join(dir, "once", "out"+ext), second)
		wantSame(r, "rebuilt", load(filepath.Join(dir, "again")), load(filepath.Join(dir, "once")))
	})
}

// load is the inverse of save.
func load(dir string) map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}
