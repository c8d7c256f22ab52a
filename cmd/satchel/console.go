package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/satchel/satchel/internal/inspect"
)

// console sends results to standard output, and everything else to standard error.
type console struct {
	out, err io.Writer
	json     bool
	terminal bool // err is one

	mu      sync.Mutex
	drawn   int // columns that the progress bar takes
	drawnAt time.Time
}

func newConsole(out, err *os.File) *console {
	return &console{out: out, err: err, terminal: term.IsTerminal(int(err.Fd())) && os.Getenv("TERM") != "dumb"}
}

// print writes result as JSON if that was asked for, and else has text write it.
func (c *console) print(result any, text func(w io.Writer)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	w := bufio.NewWriter(c.out) // it keeps the first error for Flush
	if c.json {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(result); err != nil {
			return err
		}
	} else {
		text(w)
	}
	return w.Flush()
}

func (c *console) note(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprintln(c.err, line)
}

func (c *console) warn(warnings ...string) {
	for _, w := range warnings {
		c.note("warning: " + inspect.Printable(w))
	}
}

// progress draws a bar on a terminal. Any goroutine may call it.
func (c *console) progress(done, total int) {
	if !c.terminal {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.drawnAt) < 50*time.Millisecond && done < total {
		return
	}
	const width = 30
	bar := fmt.Sprintf("[%-*s] %d/%d", width, strings.Repeat("=", width*min(done, total)/max(total, 1)), done, total)
	fmt.Fprintf(c.err, "\r%-*s", c.drawn, bar)
	c.drawn, c.drawnAt = max(c.drawn, len(bar)), time.Now()
}

// erase uses no escape sequence, which an old Windows console would print.
func (c *console) erase() {
	if c.drawn > 0 {
		fmt.Fprintf(c.err, "\r%*s\r", c.drawn, "")
		c.drawn = 0
	}
}

// count gives "1 asset" or "2 assets".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
