package assetdb

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/formats"
)

// row is what all the tables hold for one asset.
type row struct {
	id, size int64
	path     string // "" without metadata
	kind     kind
	needs    []int64
	extras
	// fault is what is wrong with this asset. It is reported when the asset is
	// read, so that the others can still be listed.
	fault error
}

// scan reads a result of [selectRows]. The blob is valid until rows moves on.
func (r *row) scan(rows *sql.Rows) (blob sql.RawBytes, err error) {
	var dependencies, extra sql.RawBytes
	if err := rows.Scan(&r.id, &r.size, &r.path, (*string)(&r.kind), &dependencies, &extra, &blob); err != nil {
		return nil, err
	}
	if _, known := kindTypes[r.kind]; !known && r.kind != kindFile {
		r.kind = kindOf(blob, len(dependencies) > 0)
	}
	r.needs, r.fault = directDependencies(r.kind, dependencies, blob)
	if len(extra) > 0 {
		if r.extras, err = parseExtras(extra); err != nil {
			r.fault = fmt.Errorf("its row of asset_extras: %w", err)
		}
	}
	return blob, nil
}

func parseExtras(text []byte) (extras, error) {
	var x extras
	switch err := json.Unmarshal(text, &x); {
	case err != nil:
		return extras{}, err
	case x.Type != nil && !x.Type.Valid():
		return extras{}, fmt.Errorf("unknown resource %v", *x.Type)
	case x.Path != "" && !isKey(x.Path):
		return extras{}, fmt.Errorf("the path %q is not inside the database", x.Path)
	}
	slices.Sort(x.Tags)
	x.Tags = slices.Compact(x.Tags)
	return x, nil
}

func isKey(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.Contains(name, `\`)
}

// keyFor returns an asset's key: its path or, failing that, its ID in decimal.
func keyFor(id int64, path string) string {
	if key := formats.Clean(path); isKey(key) {
		return key
	}
	return strconv.FormatInt(id, 10)
}

// entry describes r as [row.content] gives it, but for the names of what it needs.
func (r *row) entry() formats.Entry {
	key := keyFor(r.id, r.path)
	e := formats.Entry{
		Key: key, Path: cmp.Or(r.Path, key), Flags: r.Flags, Tags: r.Tags, MIME: r.MIME, Dependencies: r.Dependencies,
		Size: r.size, Stored: r.size, Handle: r.id,
	}
	e.Type = *cmp.Or(r.Type, new(r.kind.typeAt(e.Path)))
	switch r.kind {
	case kindTexture:
		e.Cooked, e.Size = true, max(r.size+textureGrowth(), 0)
	case kindMesh:
		e.Cooked, e.Size = true, r.size+r.growth()
	case kindPacked:
		e.Cooked = true
	}
	return e
}

// content returns the bytes of r's entry, which share no memory with blob.
func (r *row) content(blob, buf []byte, limits formats.Limits) ([]byte, error) {
	if err := cmp.Or(limits.CheckBytes(r.size), r.fault); err != nil {
		return nil, err
	}
	switch r.kind {
	case kindTexture:
		t, err := splitTexture(blob)
		if err != nil {
			return nil, err
		}
		return t.cook(limits)
	case kindMesh:
		return r.cook(blob)
	}
	return append(buf[:0], blob...), nil
}
