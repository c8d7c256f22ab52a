package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/satchel/satchel/formats"
)

// wholeCopy is the pack from a server that ignores Range. It is in a temporary
// file, or in memory where there are no files.
type wholeCopy struct {
	mu   sync.Mutex // held during the download, which other requests wait for
	data io.ReaderAt
}

// file returns nil until the copy is complete.
func (c *wholeCopy) file() io.ReaderAt {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.data
}

// fill copies body, which must be the pack that starts with header, unless there is a copy already.
func (c *wholeCopy) fill(body io.Reader, header []byte, limits formats.Limits) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.data != nil {
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(body, int64(len(header))))
	if err != nil {
		return err
	}
	if !bytes.Equal(start, header) {
		return ErrChanged
	}
	download := func(to io.Writer) error {
		n, err := io.Copy(to, io.LimitReader(io.MultiReader(bytes.NewReader(start), body), limits.OrDefault().Bytes+1))
		if over := limits.CheckBytes(n); over != nil {
			return fmt.Errorf("the server ignores Range, so the pack has to be downloaded whole: %w", over)
		}
		return err
	}
	f, err := os.CreateTemp("", "satchel-*.bpkg")
	if err != nil {
		var memory bytes.Buffer
		if err = download(&memory); err == nil {
			c.data = bytes.NewReader(memory.Bytes())
		}
		return err
	}
	_ = os.Remove(f.Name()) // so that a crash leaves nothing; Windows refuses while it is open
	if err := download(f); err != nil {
		return errors.Join(err, discard(f))
	}
	c.data = f
	return nil
}

func (c *wholeCopy) close() error {
	if f, ok := c.file().(*os.File); ok {
		return discard(f)
	}
	return nil
}

func discard(f *os.File) error {
	defer os.Remove(f.Name())
	return f.Close()
}
