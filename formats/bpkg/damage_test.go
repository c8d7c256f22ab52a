package bpkg_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
)

// samplePack has an entry of each shape: plain, compressed, empty, shared, in two blocks, and with details.
func samplePack(t testing.TB) (file []byte, content map[string][]byte) {
	content = map[string][]byte{
		"a.txt": []byte("alpha"), "b.txt": []byte(strings.Repeat("beta ", 30)), "empty": {},
		"twin.txt": []byte("alpha"), "zeros": make([]byte, blockSize+1),
	}
	var items []formats.Item
	for key, data := range content {
		it := item(key, data)
		if key == "b.txt" {
			it.Path, it.Locale, it.Tags, it.Dependencies = "b@ja.txt", "ja", []string{"tag"}, []string{"a.txt"}
		}
		items = append(items, it)
	}
	return encode(t, formats.WriteOptions{Name: "sample"}, items...), content
}

func TestEverySingleByteChangeSpoilsOnlyWhatItTouches(t *testing.T) {
	file, content := samplePack(t)
	want, _ := open(t, file).Entries()
	var buf []byte
	for at, original := range file {
		for change := range byte(255) {
			file[at] = original ^ (change + 1)
			p, err := tryOpen(file)
			if err != nil {
				continue
			}
			entries, err := p.Entries()
			if err != nil || !reflect.DeepEqual(entries, want) || p.About().Name != "sample" {
				t.Fatalf("byte %d changed the index unnoticed: %v", at, err)
			}
			noticed := false
			for _, e := range entries {
				touched := slices.ContainsFunc(p.Blocks(&e), func(b bpkg.Block) bool {
					return b.Offset <= int64(at) && int64(at) < b.Offset+b.Size
				})
				if !touched && change > 0 {
					continue // once for each byte is enough to show that the rest still load
				}
				got, err := p.ReadEntry(&e, buf)
				if touched && !errors.Is(err, bpkg.ErrDamaged) || !touched && (err != nil || !bytes.Equal(got, content[e.Key])) {
					t.Fatalf("byte %d changed: %s gave %d bytes, %v", at, e.Key, len(got), err)
				}
				if cap(got) > cap(buf) {
					buf = got
				}
				if noticed = noticed || touched; change == 0 {
					stream, _ := p.Open(&e)
					if got, err := io.ReadAll(stream); touched != (err != nil) || !bytes.HasPrefix(content[e.Key], got) {
						t.Fatalf("byte %d changed: %s streamed %d bytes, %v", at, e.Key, len(got), err)
					}
				}
			}
			if !noticed {
				t.Fatalf("nothing checks byte %d", at)
			}
		}
		file[at] = original
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	file, _ := samplePack(t)
	for size := range file {
		if _, err := tryOpen(file[:size]); err == nil || size >= 12 && !strings.Contains(err.Error(), "cut short") {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
		if _, err := bpkg.Open(bytes.NewReader(file[:size]), int64(len(file)), formats.Limits{}); !errors.Is(err, bpkg.ErrDamaged) {
			t.Errorf("cut to %d bytes after its size was taken: %v", size, err)
		}
	}
}

// assemble makes a pack by docs/bpkg.md, with a true checksum around whatever index it is given.
func assemble(blocks, index []byte) []byte {
	le := binary.LittleEndian
	frame := append(le.AppendUint32([]byte("\x5B\x2A\x4D\x18"), uint32(len(index))), index...)
	header := []byte("\x5B\x2A\x4D\x18\x20\x00\x00\x00BPKG\x01\x00\x00\x00")
	header = le.AppendUint64(le.AppendUint64(header, uint64(40+len(blocks))), uint64(len(frame)))
	return slices.Concat(le.AppendUint64(header, xxh3.Hash(frame)), blocks, frame)
}

// rawFrame is a zstd frame that holds data uncompressed.
func rawFrame(data []byte) []byte {
	header := binary.LittleEndian.AppendUint32([]byte("\x28\xB5\x2F\xFD\xA0"), uint32(len(data)))
	return append(binary.LittleEndian.AppendUint32(header, uint32(len(data)<<3|1))[:12], data...)
}

// onePage is the index of one entry, whose key is "a" and whose one block is frame.
func onePage(record, frame []byte) []byte {
	page := rawFrame(record)
	directory := append(binary.AppendUvarint(binary.AppendUvarint([]byte("\x01a\x01"), uint64(len(record))), uint64(len(page))), 2)
	head := []byte("\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x80\x08\x01\x01") // blocks of 1024 bytes
	hashes := binary.LittleEndian.AppendUint64(make([]byte, 8), xxh3.Hash(frame))
	return slices.Concat(head, []byte{byte(len(directory))}, directory, page, hashes)
}

// fiveBytes is a record that says that frame holds five bytes of Data.
func fiveBytes(frame []byte) []byte {
	return binary.AppendUvarint([]byte{1, 'a', 0, 11, 5, 0, 2 * 40}, uint64(len(frame)))
}

func TestAPackAssembledFromTheSpecificationIsRead(t *testing.T) {
	frame := rawFrame([]byte("hello"))
	p := open(t, assemble(frame, onePage(fiveBytes(frame), frame)))
	if got := read(t, p, "A"); string(got) != "hello" || find(t, p, "a").Type != formats.Data {
		t.Errorf("got %q", got)
	}
}

func TestABlockOfAnotherSizeThanTheIndexSaysIsRefused(t *testing.T) {
	var bomb bytes.Buffer // as a stream, its frame does not say how large it is
	w, _ := zstd.NewWriter(&bomb, zstd.WithEncoderLevel(zstd.SpeedFastest))
	_, _ = w.Write(make([]byte, 2<<20))
	w.Close()
	for _, frame := range [][]byte{rawFrame([]byte("four")), rawFrame([]byte("sixsix")), bomb.Bytes()} {
		p, buf := open(t, assemble(frame, onePage(fiveBytes(frame), frame))), make([]byte, 64)
		if _, err := p.ReadEntry(find(t, p, "a"), buf[:0:5]); !errors.Is(err, bpkg.ErrDamaged) || !bytes.Equal(buf[5:], make([]byte, 59)) {
			t.Errorf("a frame of %d bytes gave %v", len(frame), err)
		}
	}
}

// FuzzOpen gets past the checksums, as a mod's author could.
func FuzzOpen(f *testing.F) {
	file, _ := samplePack(f)
	offset := binary.LittleEndian.Uint64(file[16:])
	f.Add(file[40:offset], file[offset+8:])
	frame := rawFrame([]byte("hello"))
	f.Add(frame, fiveBytes(frame))
	f.Add(frame, onePage(fiveBytes(frame), frame))
	f.Fuzz(func(t *testing.T, blocks, index []byte) {
		for _, file := range [][]byte{index, assemble(blocks, index), assemble(blocks, onePage(index, blocks))} {
			p, err := bpkg.Open(bytes.NewReader(file), int64(len(file)), formats.Limits{Bytes: 1 << 20})
			if err != nil {
				continue
			}
			entries, _ := p.Entries()
			for _, e := range entries {
				if found, _ := p.Lookup(e.Key); !slices.ContainsFunc(found, func(f formats.Entry) bool { return f.Handle == e.Handle }) {
					t.Fatalf("%q is listed but not found", e.Key)
				}
				if whole, err := p.ReadEntry(&e, nil); err == nil {
					stream, _ := p.Open(&e)
					if streamed, _ := io.ReadAll(stream); !bytes.Equal(streamed, whole) || int64(len(whole)) != e.Size {
						t.Fatalf("%q has size %d, reads as %d bytes and streams as %d", e.Key, e.Size, len(whole), len(streamed))
					}
				}
			}
		}
	})
}
