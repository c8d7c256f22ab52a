package build

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/formats/containertest"
)

// A kill between the renames leaves the bridge beside either version of the data file.
func TestAPairMountsAtEveryMomentOfItsReplacement(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"a.cpkg", "a.bpkg"} {
		jobs := map[string]Job{}
		for _, version := range []string{"old", "new"} {
			job := Job{Sources: []string{t.TempDir()}, Output: filepath.Join(t.TempDir(), name), Fres: true}
			check(os.WriteFile(filepath.Join(job.Sources[0], "v.txt"), []byte(version), 0o666))
			_, err := job.Run(t.Context())
			check(err)
			jobs[version] = job
		}
		descriptor := func(version string) string { return withExt(jobs[version].Output, ".fres") }
		bridge, err := (&run{Job: jobs["old"]}).bridge(descriptor("old"), descriptor("new"))
		check(err)
		for version, job := range jobs {
			check(os.WriteFile(descriptor(version), bridge, 0o666))
			for _, location := range []string{job.Output, descriptor(version)} {
				c, err := container.Open(location, container.Options{})
				check(err)
				if got, err := containertest.Read(c, "v.txt"); got != version {
					t.Errorf("%s gave %q, %v; want %q", location, got, err, version)
				}
				check(c.Close())
			}
			_, err = job.Run(t.Context())
			check(err)
			library, err := loadDescriptor(descriptor(version), job.Options.Limits)
			check(err)
			if library.Fault != nil || library.Descriptor.SatchelNext != nil {
				t.Errorf("the next run left %+v, %v", library.Descriptor, library.Fault)
			}
			check(library.Close())
		}
	}
}
