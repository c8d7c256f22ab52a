package bpkg_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/bpkg"
	"github.com/satchel/satchel/platform"
)

const blockSize = 256 << 10

func item(key string, data []byte) formats.Item {
	return formats.Item{
		Entry: formats.Entry{Key: key, Path: key, Type: formats.TypeOf(key)},
		Read:  func() ([]byte, error) { return data, nil },
	}
}

// memory is a file.
type memory []byte

func (m *memory) WriteAt(b []byte, offset int64) (int, error) {
	*m = append(*m, make([]byte, max(int(offset)+len(b)-len(*m), 0))...)
	return copy((*m)[offset:], b), nil
}

func encode(t testing.TB, o formats.WriteOptions, items ...formats.Item) []byte {
	t.Helper()
	var file memory
	if err := bpkg.Encode(&file, items, o); err != nil {
		t.Fatal(err)
	}
	return file
}

func tryOpen(file []byte) (*bpkg.Pack, error) {
	return bpkg.Open(bytes.NewReader(file), int64(len(file)), formats.Limits{})
}

func open(t testing.TB, file []byte) *bpkg.Pack {
	t.Helper()
	p, err := tryOpen(file)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func find(t testing.TB, p *bpkg.Pack, key string) *formats.Entry {
	t.Helper()
	entries, err := p.Lookup(key)
	if len(entries) != 1 {
		t.Fatalf("%q has %d entries: %v", key, len(entries), err)
	}
	return &entries[0]
}

func read(t testing.TB, p *bpkg.Pack, key string) []byte {
	t.Helper()
	data, err := p.ReadEntry(find(t, p, key), nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func save(t testing.TB, file []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.bpkg")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return data
}

// watched counts reads, and fails the one numbered failAt.
type watched struct {
	io.ReaderAt
	reads, bytes, failAt int
}

var errDisk = errors.New("bad sector")

func (w *watched) ReadAt(b []byte, offset int64) (int, error) {
	w.reads, w.bytes = w.reads+1, w.bytes+len(b)
	if w.reads == w.failAt {
		return 0, errDisk
	}
	return w.ReaderAt.ReadAt(b, offset)
}

func TestEveryFieldOfAnEntryIsKept(t *testing.T) {
	full := item("Ui/Café.txt", []byte("bonjour"))
	full.Entry = formats.Entry{
		Key: "Ui/Café.txt", Path: "src/café@fr.txt", Type: formats.Script, Platform: platform.Web | platform.OpenGL,
		Locale: "fr", Flags: "a;b=2", Dependencies: []string{"z", "y"}, Tags: []string{"menu", "text"}, MIME: "text/x-menu",
	}
	gone := formats.Item{Entry: formats.Entry{Key: "old.png", Path: "old.png", Type: formats.Texture, Removed: true}}
	p := open(t, encode(t, formats.WriteOptions{Name: "update", Base: 1 << 63}, full, gone))

	got, want := *find(t, p, `.\UI\CAFE`+"\u0301.TXT"), full.Entry
	want.Size, want.Hash, want.Stored, want.Handle = 7, xxh3.HashString("bonjour"), got.Stored, got.Handle
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if !find(t, p, "old.png").Removed {
		t.Error("the removal is lost")
	}
	if about := p.About(); about.Name != "update" || about.Base != 1<<63 {
		t.Errorf("got %+v", about)
	}
}

func TestEveryKeyAndVariantIsFoundAcrossPages(t *testing.T) {
	var items []formats.Item
	for i := range 300 {
		for variant := range 1 + i%3 {
			it := item(fmt.Sprintf("Key%d", i), fmt.Append(nil, i, variant))
			it.Platform = platform.Flags(variant)
			items = append(items, it)
		}
	}
	p := open(t, encode(t, formats.WriteOptions{}, items...))
	for i := range 300 {
		entries, err := p.Lookup(fmt.Sprintf("kEY%d", i))
		if len(entries) != 1+i%3 {
			t.Fatalf("key %d has %d variants: %v", i, len(entries), err)
		}
		for _, e := range entries {
			if got, _ := p.ReadEntry(&e, nil); string(got) != fmt.Sprint(i, int(e.Platform)) {
				t.Fatalf("%s holds %q", e.Name(), got)
			}
		}
	}
	for _, key := range []string{"", "a", "key", "key10x", "z"} {
		if entries, err := p.Lookup(key); len(entries) > 0 || err != nil {
			t.Errorf("%q gave %v, %v", key, entries, err)
		}
	}
	if _, err := p.Open(&formats.Entry{Handle: -1}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("another container's entry gave %v", err)
	}
}

func TestEntriesAroundTheBlockSizeReadWholeAndStream(t *testing.T) {
	for _, size := range []int{0, 1, blockSize - 1, blockSize, blockSize + 1, 4 * blockSize, 9*blockSize - 7} {
		want := bytes.Repeat(noise(999), size/999+1)[:size]
		file := encode(t, formats.WriteOptions{}, item("a", want))
		onDisk, err := os.Open(save(t, file))
		if err != nil {
			t.Fatal(err)
		}
		defer onDisk.Close()
		for _, r := range []io.ReaderAt{onDisk, bytes.NewReader(file)} {
			p, err := bpkg.Open(r, int64(len(file)), formats.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(read(t, p, "a"), want) {
				t.Errorf("%d bytes came back wrong from a %T", size, r)
			}
		}
		p := open(t, file)
		stream, _ := p.Open(find(t, p, "a"))
		if err := iotest.TestReader(stream, want); err != nil {
			t.Errorf("%d bytes: %.200v", size, err)
		}
	}
}

func TestMountingAndLoadingTakeThreeReadsAndASeekOneBlock(t *testing.T) {
	song := noise(5 * blockSize)
	file := encode(t, formats.WriteOptions{}, item("a", noise(blockSize)), item("song", song))
	r := &watched{ReaderAt: bytes.NewReader(file)}
	p, err := bpkg.Open(r, int64(len(file)), formats.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	if read(t, p, "song"); r.reads != 3 || r.bytes > len(song)+500 {
		t.Errorf("%d reads of %d bytes", r.reads, r.bytes)
	}

	stream, _ := p.Open(find(t, p, "song"))
	at, _ := stream.Seek(-blockSize-10, io.SeekEnd)
	got := make([]byte, 10)
	r.bytes = 0
	if _, err := io.ReadFull(stream, got); err != nil || !bytes.Equal(got, song[at:at+10]) || r.bytes > blockSize+100 {
		t.Errorf("after a seek: %v, %v, having read %d bytes", got, err, r.bytes)
	}
}

func TestEachFailedReadIsReportedAndTheNextAttemptWorks(t *testing.T) {
	want := noise(blockSize + 1)
	file := encode(t, formats.WriteOptions{}, item("a", want))
	for failAt := 1; failAt <= 5; failAt++ {
		r, failures := &watched{ReaderAt: bytes.NewReader(file), failAt: failAt}, 0
		retry := func(attempt func() error) {
			if err := attempt(); errors.Is(err, errDisk) {
				failures++
				if err := attempt(); err != nil {
					t.Fatalf("after failing read %d: %v", failAt, err)
				}
			}
		}
		var p *bpkg.Pack
		var whole []byte
		var streamed bytes.Buffer
		retry(func() (err error) { p, err = bpkg.Open(r, int64(len(file)), formats.Limits{}); return err })
		retry(func() (err error) { whole, err = p.ReadEntry(find(t, p, "a"), nil); return err })
		stream, _ := p.Open(find(t, p, "a"))
		retry(func() error { _, err := streamed.ReadFrom(stream); return err })
		if failures != 1 || !bytes.Equal(whole, want) || !bytes.Equal(streamed.Bytes(), want) {
			t.Errorf("failing read %d gave %d errors, or wrong data", failAt, failures)
		}
	}
}

func TestBlocksAndOffsetsLeadAnotherReaderToTheBytes(t *testing.T) {
	a, b := noise(blockSize+5), []byte(strings.Repeat("b", 1000))
	file := encode(t, formats.WriteOptions{}, item("a", a), item("b", b))
	p := open(t, file)
	if offset := p.Offset(find(t, p, "b")); offset != 2*blockSize || p.BlockSize() != blockSize || p.BlockCount() != 3 {
		t.Errorf("b is at %d, in %d blocks of %d", offset, p.BlockCount(), p.BlockSize())
	}
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	block := p.Blocks(find(t, p, "a"))[1]
	frame := file[block.Offset:][:block.Size]
	if got, err := decoder.DecodeAll(frame, nil); !bytes.Equal(got, a[blockSize:]) || xxh3.Hash(frame) != block.Hash {
		t.Errorf("a's last block holds %v: %v", got, err)
	}
	if got, err := decoder.DecodeAll(file, nil); !bytes.Equal(got, append(a, b...)) {
		t.Errorf("the whole pack is not a zstd stream of its entries: %v", err)
	}
}

func TestANewerVersionIsRefusedAsSuch(t *testing.T) {
	file := encode(t, formats.WriteOptions{})
	file[12]++
	if _, err := tryOpen(file); !errors.Is(err, bpkg.ErrVersion) || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestLimitsAreCheckedBeforeReading(t *testing.T) {
	file := encode(t, formats.WriteOptions{}, item("a", make([]byte, 5000)), item("b", nil))
	if _, err := bpkg.Open(bytes.NewReader(file), int64(len(file)), formats.Limits{Entries: 1}); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("too many entries: %v", err)
	}
	p, err := bpkg.Open(bytes.NewReader(file), int64(len(file)), formats.Limits{Bytes: 4999})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.ReadEntry(find(t, p, "a"), nil); !errors.Is(err, formats.ErrLimit) {
		t.Errorf("too many bytes: %v", err)
	}
}
