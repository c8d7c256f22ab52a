package build

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/platform"
)

// Job is one output, and the sources that it is made from.
type Job struct {
	Sources []string
	Output  string   // its extension names the format
	Old     []string // makes the output a patch: what turns Old into Sources

	Name      string         // of the package; "" keeps a lone source's
	Platform  platform.Flags // leaves out other platforms' variants, unless 0
	Exclude   []string       // patterns
	Raw       bool           // cook nothing
	Lossy     bool           // drop what the format cannot hold, rather than refuse
	Walgelijk bool           // a .zip is a Walgelijk package
	Fres      bool           // a .bpkg gets a descriptor

	Options  container.Options
	Progress func(done, total int) // may be nil; called from any goroutine

	picks    [][]string // for each source, the patterns to take; nil takes everything
	config   string     // the file that describes this job
	siblings []string   // the outputs of that file's other jobs
}

// extension names the output's format. The original compiler writes a database whatever it is called.
func (j *Job) extension() string {
	ext := extension(j.Output)
	if j.picks != nil && outputs[ext].write == nil {
		return ".db"
	}
	return ext
}

// Check returns what is wrong with j before any file is looked at.
func (j *Job) Check() error {
	ext := j.extension()
	switch {
	case outputs[ext].write == nil:
		return fmt.Errorf("%s: the extension must be one of %s", j.Output, strings.Join(Extensions(), " "))
	case j.Old != nil && ext != ".bpkg" && ext != ".wwproj":
		return fmt.Errorf("%s: a patch must be a .bpkg or a .wwproj", j.Output)
	case j.Fres && ext != ".bpkg" && ext != ".cpkg":
		return errors.New("--fres needs a .bpkg output")
	case j.Walgelijk && ext != ".zip" && !outputs[ext].ids:
		return errors.New("--walgelijk needs a .zip output")
	case strings.ContainsAny(j.Name, `:/\`):
		return fmt.Errorf("the name %q may not hold a colon or a slash", j.Name)
	}
	_, err := newPatterns(j.Exclude, true)
	return err
}

// Run writes the output, or leaves the old one as it was. Its result is never
// nil: the warnings so far may explain an error.
func (j Job) Run(ctx context.Context) (*Result, error) {
	r := &run{Job: j, ctx: ctx, report: newReport(j.Output, j.Progress)}
	err := r.Check()
	if err == nil {
		r.format = r.writer()
		if err = r.write(); err != nil {
			err = fmt.Errorf("write %s: %w", j.Output, err)
		}
	}
	return r.result(), err
}
