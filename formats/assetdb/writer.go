package assetdb

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/parallel"
)

// Write compiles items into a database at path, replacing any file there once
// the new one is whole. Variants and removals are refused unless o.Lossy, and
// two keys with one ID always are. What the database at o.Previous holds
// already is copied and not compiled again.
func Write(path string, items []formats.Item, o formats.WriteOptions) error {
	kept, err := storable(items, o)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fresh := filepath.Join(dir, "new.db")
	db, err := create(fresh)
	if err != nil {
		return err
	}
	if name := filepath.Base(path); o.Name == strings.TrimSuffix(name, filepath.Ext(name)) {
		o.Name = "" // a mount has this name anyway
	}
	if err := errors.Join(fill(db, kept, o), db.Close()); err != nil {
		return err
	}
	return os.Rename(fresh, path)
}

// storable returns one item for each key, in order of ID.
func storable(items []formats.Item, o formats.WriteOptions) ([]*formats.Item, error) {
	if err := o.Limits.CheckEntries(int64(len(items))); err != nil {
		return nil, err
	}
	drop := func(name, what, advice string) error {
		if !o.Lossy {
			return fmt.Errorf("%s: an asset database cannot hold %s; %s", name, what, advice)
		}
		warn(o, name, fmt.Errorf("dropped, as an asset database cannot hold %s", what))
		return nil
	}
	if o.Base != 0 {
		if err := drop("the base of this patch", "a fingerprint", "write a .bpkg"); err != nil {
			return nil, err
		}
	}
	type numbered struct {
		*formats.Item
		id int64
	}
	all := make([]numbered, len(items))
	for i := range items {
		all[i] = numbered{&items[i], ID(items[i].Key)}
	}
	slices.SortFunc(all, func(a, b numbered) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Locale, b.Locale), cmp.Compare(a.Platform, b.Platform))
	})
	var kept []*formats.Item
	for _, item := range all {
		var rival *formats.Item
		if len(kept) > 0 && ID(kept[len(kept)-1].Key) == item.id {
			rival = kept[len(kept)-1]
		}
		var err error
		switch isVariant := item.Name() != item.Key; {
		case !isKey(item.Key):
			err = fmt.Errorf("the key %q is not a path inside the database", item.Key)
		case rival != nil && (rival.Key != item.Key || !isVariant):
			err = fmt.Errorf("%q and %q have the same ID, %d; rename one", rival.Key, item.Key, item.id)
		case item.Removed:
			err = drop(item.Name(), "a removal", "write a .bpkg, or leave it out with --lossy")
		case isVariant && (rival != nil || !o.Lossy):
			err = drop(item.Name(), "variants", "choose one with --platform, or leave them out with --lossy")
		default:
			if kept = append(kept, item.Item); isVariant {
				warn(o, item.Name(), fmt.Errorf("stored as %q, as an asset database cannot hold variants", item.Key))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// writer adds rows to a new database.
type writer struct {
	tx      *sql.Tx
	inserts map[string]*sql.Stmt // by table
}

func fill(db *sql.DB, items []*formats.Item, o formats.WriteOptions) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only frees the connection after a failure
	w := &writer{tx, map[string]*sql.Stmt{}}
	for _, t := range []table{assetTable, dependencyTable, metadataTable} {
		if w.inserts[t.name], err = t.create(tx); err != nil {
			return err
		}
	}
	if err := w.addExtras(packageID, extras{Package: o.Name}); err != nil {
		return err
	}
	previous, closePrevious := openPrevious(o)
	defer closePrevious()
	c, rows := newCompiler(items, o, previous), make([]*compiled, len(items))
	err = parallel.InOrder(len(items), func(i int) ([]byte, error) {
		row, err := c.compile(items[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", items[i].Key, err)
		}
		rows[i] = row
		return row.blob, nil
	}, func(i int, _ []byte) error {
		if err := w.add(items[i].Key, rows[i]); err != nil {
			return fmt.Errorf("%s: %w", items[i].Key, err)
		}
		if rows[i] = nil; o.Progress != nil {
			o.Progress(items[i].Entry)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return tx.Commit()
}

func (w *writer) add(key string, c *compiled) error {
	id := ID(key)
	if c.blob == nil {
		c.blob = []byte{} // nil would be NULL
	}
	err := w.insert(assetTable, id, c.blob)
	if err == nil && c.dependencies != nil {
		err = w.insert(dependencyTable, id, c.dependencies)
	}
	if err == nil {
		// Without timestamps the same input gives the same bytes.
		err = w.insert(metadataTable, id, key, string(c.kind), 0, 0)
	}
	if err == nil {
		err = w.addExtras(id, c.extras)
	}
	return err
}

func (w *writer) addExtras(id int64, x extras) error {
	text, err := json.Marshal(x)
	if err != nil || string(text) == "{}" {
		return err
	}
	return w.insert(extrasTable, id, string(text))
}

// insert makes the table if this is its first row.
func (w *writer) insert(t table, values ...any) (err error) {
	if w.inserts[t.name] == nil {
		if w.inserts[t.name], err = t.create(w.tx); err != nil {
			return err
		}
	}
	_, err = w.inserts[t.name].Exec(values...)
	return err
}
