package tiled

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/satchel/satchel/internal/doctree"
)

// cellData is a chunk that has yet to be decoded. Memory for its cells is
// allocated only as far as the data bears out the size that it claims.
type cellData struct {
	layer, encoding, compression string
	source                       *doctree.Node
	chunk                        *Chunk
}

func (d *cellData) decode() (err error) {
	c := d.chunk
	want := c.Rect.Dx() * c.Rect.Dy()
	switch {
	case d.source.Kind == doctree.Array || d.encoding == "csv":
		c.Cells, err = appendCSV(make([]GID, 0, min(want, len(d.source.Text))), d.source.Text)
	case d.encoding == "base64":
		c.Cells, err = d.unpack(want)
	default:
		c.Cells, err = fromElements(d.source)
	}
	if err == nil && len(c.Cells) != want {
		err = fmt.Errorf("it has %d cells, and %dx%d needs %d", len(c.Cells), c.Rect.Dx(), c.Rect.Dy(), want)
	}
	if err != nil {
		return fmt.Errorf("layer %q: %w", d.layer, err)
	}
	return nil
}

// appendCSV reads numbers with commas or white space between them.
func appendCSV(cells []GID, text string) ([]GID, error) {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == ',' || c <= ' ' {
			continue
		}
		start, v := i, uint64(0)
		for ; i < len(text) && text[i]-'0' <= 9 && v <= math.MaxUint32; i++ {
			v = v*10 + uint64(text[i]-'0')
		}
		if v > math.MaxUint32 || i < len(text) && text[i] != ',' && text[i] > ' ' {
			word, _, _ := strings.Cut(text[start:], ",")
			return nil, fmt.Errorf("cell %d is %.20q, which is not a tile's number", len(cells), word)
		}
		cells = append(cells, GID(v))
	}
	return cells, nil
}

// fromElements reads the oldest form, with a <tile> for each cell.
func fromElements(n *doctree.Node) (cells []GID, err error) {
	for _, tile := range n.Children() {
		if tile.Name != "tile" {
			continue
		}
		if gid := tile.Get("gid"); gid == nil {
			cells = append(cells, 0)
		} else if cells, err = appendCSV(cells, gid.Text); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

func decodeBase64(text string) ([]byte, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "\n") { // wrapped, and so perhaps indented
		text = strings.Join(strings.Fields(text), "")
	}
	return base64.StdEncoding.DecodeString(text)
}

func (d *cellData) unpack(want int) ([]GID, error) {
	raw, err := decodeBase64(d.source.Text)
	if err != nil {
		return nil, err
	}
	if d.compression != "" {
		z := inflaters.Get().(*inflater)
		defer inflaters.Put(z)
		if raw, err = z.inflate(d.compression, raw, 4*int64(want)); err != nil {
			return nil, fmt.Errorf("%s data: %w", d.compression, err)
		}
	}
	if len(raw)%4 != 0 {
		return nil, fmt.Errorf("its %d bytes are not a whole number of cells", len(raw))
	}
	cells := make([]GID, len(raw)/4)
	for i := range cells {
		cells[i] = GID(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return cells, nil
}

// inflater keeps its decoders, which cost far more to make than an infinite map's chunk does to read.
type inflater struct {
	gzip gzip.Reader
	zlib io.ReadCloser
	zstd *zstd.Decoder
	out  bytes.Buffer
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// inflate returns at most limit bytes, which are valid until the next call.
func (z *inflater) inflate(method string, data []byte, limit int64) ([]byte, error) {
	r, err := z.open(method, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	z.out.Reset()
	n, err := z.out.ReadFrom(io.LimitReader(r, limit+1))
	if n > limit {
		return nil, fmt.Errorf("there is more than the %d bytes that the layer has room for", limit)
	}
	return z.out.Bytes(), err
}

func (z *inflater) open(method string, src io.Reader) (_ io.Reader, err error) {
	switch {
	case method == "gzip":
		return &z.gzip, z.gzip.Reset(src)
	case method == "zlib" && z.zlib == nil:
		z.zlib, err = zlib.NewReader(src)
		return z.zlib, err
	case method == "zlib":
		return z.zlib, z.zlib.(zlib.Resetter).Reset(src, nil)
	case z.zstd == nil:
		const largestWindow = 128 << 20 // that of zstd's highest level
		z.zstd, err = zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		return z.zstd, err
	}
	return z.zstd, z.zstd.Reset(src)
}
