package assetdb

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/container"
)

func init() {
	container.Register(container.Format{
		Extensions: []string{".db"},
		Match:      func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) },
		Open: func(f container.File, o container.Options) (formats.Container, error) {
			d, err := Open(f.Reader, f.Size, o.Limits)
			if err != nil {
				return nil, err
			}
			return d, nil
		},
	})
}

// Reader is an open database, as a [formats.Container]. It gives TEXTURE and
// MESH blobs in Satchel's cooked forms, and all others as they are stored.
type Reader struct {
	source  *source
	limits  formats.Limits
	db      *sql.DB
	release func()

	from           string // see joinTables
	listed         bool   // there is a metadata table
	name           string
	describe, read *sql.Stmt

	mu    sync.Mutex
	index map[string][]int64 // IDs by folded key; made when a key is not found as spelled
}

// Open reads a database's schema. Closing the Reader leaves r open.
func Open(r io.ReaderAt, size int64, limits formats.Limits) (*Reader, error) {
	d := &Reader{source: &source{r: r, size: size}, limits: limits.OrDefault()}
	err := d.source.check()
	if err != nil {
		return nil, err
	}
	if d.db, d.release, err = connect(d.source); err != nil {
		return nil, err
	}
	d.db.SetMaxOpenConns(runtime.GOMAXPROCS(0))
	d.db.SetMaxIdleConns(runtime.GOMAXPROCS(0))
	if err := d.prepare(); err != nil {
		return nil, errors.Join(d.source.explain(err), d.Close())
	}
	return d, nil
}

func (d *Reader) prepare() (err error) {
	var has map[string]bool
	if d.from, has, err = joinTables(d.db); err != nil {
		return err
	}
	d.listed = has[metadataTable.name]
	if has[extrasTable.name] {
		err := d.db.QueryRow("SELECT ifnull(extras ->> 'package', '') FROM asset_extras WHERE id = ?", packageID).Scan(&d.name)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if d.describe, err = d.db.Prepare(selectRows(d.from, describingNeedsBlob, true)); err != nil {
		return err
	}
	d.read, err = d.db.Prepare(selectRows(d.from, "1", true))
	return err
}

// Close closes the database.
func (d *Reader) Close() error {
	defer d.release()
	return d.db.Close()
}

// About gives the name of the package that the database was made from, if any.
func (d *Reader) About() formats.About { return formats.About{Name: d.name} }

// each takes a query's results, and returns a loop that calls do at each one until it fails.
func (d *Reader) each(rows *sql.Rows, err error) func(do func(*sql.Rows) error) error {
	return func(do func(*sql.Rows) error) error {
		if err != nil {
			return d.source.explain(err)
		}
		defer rows.Close()
		for n := int64(1); rows.Next(); n++ {
			if err := d.limits.CheckEntries(n); err != nil {
				return err
			}
			if err := do(rows); err != nil {
				return err
			}
		}
		return d.source.explain(rows.Err())
	}
}

// row returns nil if there is no such asset.
func (d *Reader) row(id int64) (r *row, err error) {
	err = d.each(d.describe.Query(d.limits.Bytes, id))(func(rows *sql.Rows) error {
		r = new(row)
		_, err := r.scan(rows)
		return err
	})
	return r, err
}

// Lookup finds a key by its ID. Only a key that is not there as spelled needs
// the metadata table, which is then read once to find its other spellings.
func (d *Reader) Lookup(key string) ([]formats.Entry, error) {
	key = formats.Clean(key)
	spellings := []string{key}
	if decomposed := norm.NFD.String(key); decomposed != key {
		spellings = append(spellings, decomposed) // as macOS may have named the file
	}
	for _, spelling := range spellings {
		r, err := d.row(ID(spelling))
		if err != nil {
			return nil, err
		}
		// Short paths collide easily, so a path in the metadata has to agree.
		if r != nil && (r.path == "" || formats.Clean(r.path) == key) {
			r.path = key
			return d.entries([]*row{r}, d.pathOf)
		}
	}
	ids, err := d.spelledLike(key)
	if err != nil {
		return nil, err
	}
	return d.lookupIDs(ids...)
}

// LookupID finds an asset by its ID in decimal, signed or not.
func (d *Reader) LookupID(id string) ([]formats.Entry, error) {
	if n, ok := parseID(id); ok {
		return d.lookupIDs(n)
	}
	return nil, nil
}

func parseID(text string) (int64, bool) {
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return int64(n), true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func (d *Reader) lookupIDs(ids ...int64) ([]formats.Entry, error) {
	var found []*row
	for _, id := range ids {
		r, err := d.row(id)
		if err != nil {
			return nil, err
		}
		if r != nil {
			found = append(found, r)
		}
	}
	return d.entries(found, d.pathOf)
}

func (d *Reader) spelledLike(key string) ([]int64, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.index == nil && d.listed {
		index := map[string][]int64{}
		if err := d.each(d.db.Query("SELECT id, ifnull(path, '') FROM asset_metadata"))(func(rows *sql.Rows) error {
			var id int64
			var path string
			err := rows.Scan(&id, &path)
			folded := formats.Fold(keyFor(id, path))
			index[folded] = append(index[folded], id)
			return err
		}); err != nil {
			return nil, err
		}
		d.index = index
	}
	return d.index[formats.Fold(key)], nil
}

// pathOf returns "" if the metadata has no path for an ID.
func (d *Reader) pathOf(id int64) (string, error) {
	if !d.listed {
		return "", nil
	}
	r, err := d.row(id)
	if r == nil {
		return "", err
	}
	return r.path, err
}

// entries describes rows, and names what each needs.
func (d *Reader) entries(rows []*row, pathOf func(id int64) (string, error)) ([]formats.Entry, error) {
	entries := make([]formats.Entry, len(rows))
	for i, r := range rows {
		entries[i] = r.entry()
		if len(r.Dependencies) > 0 {
			continue
		}
		for _, id := range r.needs {
			path, err := pathOf(id)
			if err != nil {
				return nil, err
			}
			entries[i].Dependencies = append(entries[i].Dependencies, keyFor(id, path))
		}
	}
	return entries, nil
}

// Entries lists the assets, or returns [formats.ErrUnlisted] if there is no metadata table.
func (d *Reader) Entries() ([]formats.Entry, error) {
	if !d.listed {
		return nil, fmt.Errorf("without its asset_metadata table, %w", formats.ErrUnlisted)
	}
	var all []*row
	paths := map[int64]string{}
	if err := d.each(d.db.Query(selectRows(d.from, describingNeedsBlob, false), d.limits.Bytes))(func(rows *sql.Rows) error {
		r := new(row)
		_, err := r.scan(rows)
		all, paths[r.id] = append(all, r), r.path
		return err
	}); err != nil {
		return nil, err
	}
	return d.entries(all, func(id int64) (string, error) { return paths[id], nil })
}

// withBlob calls use with an asset's blob, which is valid only until it returns.
func (d *Reader) withBlob(id int64, use func(*row, []byte) error) error {
	found := false
	err := d.each(d.read.Query(d.limits.Bytes, id))(func(rows *sql.Rows) error {
		var r row
		blob, err := r.scan(rows)
		if found = true; err != nil {
			return err
		}
		return use(&r, blob)
	})
	if err == nil && !found {
		return fmt.Errorf("asset %d: %w", id, fs.ErrNotExist)
	}
	return err
}

// ReadEntry returns an entry's bytes, in buf's memory where it can.
func (d *Reader) ReadEntry(e *formats.Entry, buf []byte) (data []byte, err error) {
	err = d.withBlob(e.Handle, func(r *row, blob []byte) (err error) {
		data, err = r.content(blob, buf, d.limits)
		return err
	})
	return data, err
}

// Open reads an entry whole, since the driver cannot stream a blob.
func (d *Reader) Open(e *formats.Entry) (io.ReadSeekCloser, error) {
	data, err := d.ReadEntry(e, nil)
	if err != nil {
		return nil, err
	}
	return blobReader{bytes.NewReader(data)}, nil
}

type blobReader struct{ *bytes.Reader }

func (blobReader) Close() error { return nil }

// Verify has SQLite check the file's structure, and checks the metadata against the assets.
func (d *Reader) Verify() (faults []error) {
	query := "SELECT 'the database is damaged: ' || quick_check FROM pragma_quick_check WHERE quick_check != 'ok'"
	report := func(rows *sql.Rows) error {
		var message string
		err := rows.Scan(&message)
		faults = append(faults, errors.New(message))
		return err
	}
	err := d.each(d.db.Query(query))(report)
	if err == nil && d.listed {
		query = "SELECT id, ifnull(path, ''), id IN (SELECT id FROM asset) FROM asset_metadata"
		err = d.each(d.db.Query(query))(func(rows *sql.Rows) error {
			var (
				id     int64
				path   string
				exists bool
			)
			switch err := rows.Scan(&id, &path, &exists); {
			case err != nil:
				return err
			case !exists:
				faults = append(faults, fmt.Errorf("%q is in asset_metadata, but has no blob", path))
			case ID(path) != id:
				faults = append(faults, fmt.Errorf("%q is stored under the ID %d, but its hash is %d", path, id, ID(path)))
			}
			return nil
		})
	}
	if err != nil {
		faults = append(faults, err)
	}
	return faults
}
