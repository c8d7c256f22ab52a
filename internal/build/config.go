package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// config is the original asset compiler's configuration, with pack's options added.
type config struct {
	Common []group `json:"common"`
	Config []struct {
		group
		Database  string   `json:"database"`
		Name      string   `json:"name"`
		Platform  string   `json:"platform"`
		Exclude   []string `json:"exclude"`
		Raw       bool     `json:"raw"`
		Lossy     bool     `json:"lossy"`
		Walgelijk bool     `json:"walgelijk"`
		Fres      bool     `json:"fres"`
	} `json:"config"`
}

type group struct {
	Root   string   `json:"root_folder"`
	Assets []string `json:"assets"`
}

// ReadConfig returns a job for each output of a configuration file. Its paths
// start at base, or at the file's own folder if base is "".
func ReadConfig(file, base string) ([]Job, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if base == "" {
		base = filepath.Dir(file)
	}
	jobs, err := parseConfig(data, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var outputs []string
	for _, job := range jobs {
		outputs = append(outputs, job.Output)
	}
	for i := range jobs {
		jobs[i].config, jobs[i].siblings = file, outputs
	}
	return jobs, nil
}

func parseConfig(data []byte, base string) ([]Job, error) {
	var c config
	if err := formats.UnmarshalJSON(data, &c); err != nil {
		return nil, err
	}
	if len(c.Config) == 0 {
		return nil, errors.New(`"config" lists no outputs`)
	}
	join := func(dir, name string) string {
		if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}
	var jobs []Job
	for i, out := range c.Config {
		job := Job{
			Output: join(join(base, out.Root), out.Database), Name: out.Name, Exclude: out.Exclude,
			Raw: out.Raw, Lossy: out.Lossy, Walgelijk: out.Walgelijk, Fres: out.Fres,
		}
		for _, g := range append(slices.Clone(c.Common), out.group) {
			if g.Assets == nil {
				return nil, fmt.Errorf(`root_folder %q has no "assets"; ["**"] takes everything`, g.Root)
			}
			job.Sources, job.picks = append(job.Sources, join(base, g.Root)), append(job.picks, g.Assets)
		}
		var err error
		switch job.Platform, err = platform.Parse(out.Platform); {
		case out.Database == "":
			err = errors.New(`it has no "database"`)
		case slices.ContainsFunc(jobs, func(j Job) bool { return strings.EqualFold(j.Output, job.Output) }):
			err = fmt.Errorf("an earlier one also writes %s", job.Output)
		case err == nil:
			err = job.Check()
		}
		if err != nil {
			return nil, fmt.Errorf("output %d: %w", i+1, err)
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}
