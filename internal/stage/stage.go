// Package stage replaces an output and its companion files without ever
// exposing a half-written one.
package stage

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Infix is in the name of every staging folder: ".game.bpkg" + Infix + a random number.
const Infix = ".satchel-stage-"

// Output is a file to be replaced.
type Output struct {
	Path string
	// Allow may refuse the replacement of Path or a companion. It may be nil.
	Allow func(path string) error
	// Bridge may return content for the companion at old that suits the output both before
	// and after it is replaced. That stands in until the output has moved. It may be nil.
	Bridge func(old, fresh string) ([]byte, error)

	step func(op string) error // lets tests fail each call to the file system
}

// Write has write create a file, and any companions, in a folder beside the
// output. It then flushes them to the disk and renames them into place. Renaming
// the output commits them all: after a failure before that, everything is as it was.
func (o Output) Write(write func(path string) error) error {
	// Replacing a link would leave the file that it stands for stale.
	if target, err := filepath.EvalSymlinks(o.Path); err == nil && filepath.Base(target) == filepath.Base(o.Path) {
		o.Path = target
	}
	dir, name := filepath.Dir(o.Path), filepath.Base(o.Path)
	if err := o.allow(o.Path); err != nil {
		return err
	}
	if err := o.do("mkdir", func() error { return os.MkdirAll(dir, 0o777) }); err != nil {
		return err
	}
	sweep(dir, "."+name+Infix)
	work, err := os.MkdirTemp(dir, "."+name+Infix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fresh := filepath.Join(work, "new")
	if err := o.do("mkdir", func() error { return os.Mkdir(fresh, 0o777) }); err != nil {
		return err
	}
	if err := o.do("write", func() error { return write(filepath.Join(fresh, name)) }); err != nil {
		return err
	}

	var names []string
	err = fs.WalkDir(os.DirFS(fresh), ".", func(p string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && p != name && !sameContent(filepath.Join(fresh, p), filepath.Join(dir, p)) {
			names = append(names, filepath.FromSlash(p))
		}
		return err
	})
	if err != nil {
		return err
	}
	names = append(names, name)
	for _, n := range names {
		if err := o.allow(filepath.Join(dir, n)); err != nil {
			return err
		}
	}
	if err := o.flush(fresh, names); err != nil {
		return err
	}
	bridged, err := o.bridge(fresh, work, dir, names[:len(names)-1])
	if err == nil {
		err = o.commit(fresh, work, dir, names)
	}
	for from, to := range bridged {
		if err == nil {
			err = o.do("rename", func() error { return os.Rename(from, to) })
		}
	}
	return err
}

// bridge puts bridges in the place of fresh companions, and returns the renames that end them.
func (o Output) bridge(fresh, work, dir string, companions []string) (map[string]string, error) {
	renames := map[string]string{}
	for i := 0; i < len(companions) && o.Bridge != nil; i++ {
		staged, final, aside := filepath.Join(fresh, companions[i]), filepath.Join(dir, companions[i]), filepath.Join(work, "last"+strconv.Itoa(i))
		content, err := o.Bridge(final, staged)
		if err == nil && content != nil {
			renames[aside] = final
			err = o.do("bridge", func() error {
				return cmp.Or(os.Rename(staged, aside), os.WriteFile(staged, content, 0o666), syncFile(staged, os.O_WRONLY))
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return renames, nil
}

func (o Output) allow(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s exists and is not a file", path)
	}
	if o.Allow == nil {
		return nil
	}
	return o.Allow(path)
}

func (o Output) do(op string, call func() error) error {
	if o.step != nil {
		if err := o.step(op); err != nil {
			return err
		}
	}
	return call()
}

// flush syncs several files at once, which lets the file system share its commits among them.
func (o Output) flush(dir string, names []string) error {
	var group errgroup.Group
	group.SetLimit(32)
	for _, name := range names {
		group.Go(func() error {
			return o.do("sync", func() error { return syncFile(filepath.Join(dir, name), os.O_WRONLY) })
		})
	}
	return group.Wait()
}

func syncFile(path string, mode int) error {
	f, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// commit moves names from fresh to dir, one straight after another. Companions
// that it replaces are kept in backups until the last has moved.
func (o Output) commit(fresh, backups, dir string, names []string) error {
	replaced := make([]string, len(names))
	for i, name := range names[:len(names)-1] {
		to := filepath.Join(dir, name)
		err := o.do("mkdir", func() error { return os.MkdirAll(filepath.Dir(to), 0o777) })
		if _, missing := os.Lstat(to); missing == nil && err == nil {
			replaced[i] = filepath.Join(backups, strconv.Itoa(i))
			err = o.do("backup", func() error { return duplicate(to, replaced[i]) })
		}
		if err != nil {
			return err
		}
	}
	for i, name := range names {
		err := o.do("rename", func() error { return replace(filepath.Join(fresh, name), dir, name) })
		if err == nil {
			continue
		}
		for j, moved := range names[:i] {
			if replaced[j] == "" {
				err = errors.Join(err, os.Remove(filepath.Join(dir, moved)))
			} else {
				err = errors.Join(err, os.Rename(replaced[j], filepath.Join(dir, moved)))
			}
		}
		return err
	}
	_ = syncFile(dir, os.O_RDONLY) // makes the renames durable where folders can be synced; Windows refuses
	return nil
}

// sameContent spares an unchanged companion the flush and the rename.
func sameContent(fresh, old string) bool {
	before, err := os.ReadFile(old)
	if err != nil {
		return false
	}
	after, err := os.ReadFile(fresh)
	return err == nil && bytes.Equal(before, after)
}

// duplicate copies where the file system has no hard links.
func duplicate(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// sweep removes what killed runs left behind.
func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			_ = os.RemoveAll(filepath.Join(dir, e.Name())) // leftovers only waste space
		}
	}
}

// replace renames from, which is somewhere inside dir, to name. On Windows only
// a root's Rename can replace a file that a running game has open.
func replace(from, dir, name string) error {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		if inside, err := filepath.Rel(dir, from); err == nil && root.Rename(inside, name) == nil {
			return nil
		}
	}
	return os.Rename(from, filepath.Join(dir, name))
}
