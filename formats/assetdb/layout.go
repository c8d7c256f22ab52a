// Package assetdb reads and writes asset databases: SQLite files that hold
// compiled assets under the hashes of their paths. Importing it lets a game
// mount them:
//
//	import _ "github.com/satchel/satchel/formats/assetdb"
//
// The layouts are in docs/assetdb.md.
package assetdb

import (
	"encoding/binary"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/formats/typedjson"
)

const magic = "SQLite format 3\x00"

// Blobs are little-endian, and SQLite's own header is big-endian.
var le, be = binary.LittleEndian, binary.BigEndian

// ID returns the number that a database holds a path under: its 64-bit djb2
// hash, with bytes taken as signed.
func ID(path string) int64 {
	hash := int64(5381)
	for i := range len(path) {
		hash = hash*33 + int64(int8(path[i]))
	}
	return hash
}

// kind is a blob's layout, as the metadata table names it.
type kind string

const (
	kindTexture  kind = "TEXTURE"
	kindMesh     kind = "MESH"
	kindModule   kind = "SHADER_MODULE"
	kindShader   kind = "SHADER"
	kindMaterial kind = "MATERIAL"
	// The original has neither of these.
	kindPacked kind = "PACKED_JSON"
	kindFile   kind = "FILE"
)

var kindTypes = map[kind]formats.Type{
	kindTexture: formats.Texture, kindMesh: formats.Model, kindModule: formats.Shader,
	kindShader: formats.Shader, kindMaterial: formats.Material, kindPacked: formats.Data,
}

// typeAt returns the type of an asset of this kind.
func (k kind) typeAt(path string) formats.Type {
	if t, ok := kindTypes[k]; ok {
		return t
	}
	return formats.TypeOf(path)
}

// kindOf tells a blob's layout without the metadata table. Blobs have no tag,
// but the sizes in each layout have to add up to the blob's own.
func kindOf(blob []byte, hasDependencies bool) kind {
	const spirV = 0x07230203
	if _, ok := material.DecodePipeline(blob); ok && hasDependencies {
		return kindShader
	}
	if _, ok := material.DecodeInstance(blob); ok && hasDependencies {
		return kindMaterial
	}
	if _, err := splitTexture(blob); err == nil {
		return kindTexture
	}
	switch _, indices, ok := splitMesh(blob); {
	case ok && len(indices) > 0:
		return kindMesh
	case typedjson.IsPacked(blob):
		return kindPacked
	case len(blob) >= 4 && le.Uint32(blob) == spirV:
		return kindModule
	}
	return kindFile
}

// extras is what the original's tables have no room for. It is kept as JSON in
// a table of its own, which the original ignores.
type extras struct {
	Path         string        `json:"path,omitempty"`
	Type         *formats.Type `json:"type,omitempty"`
	Flags        formats.Flags `json:"flags,omitempty"`
	Tags         []string      `json:"tags,omitempty"`
	MIME         string        `json:"mime,omitempty"`
	Dependencies []string      `json:"dependencies,omitempty"` // where their IDs do not give their names
	outline
	Stamp uint64 `json:"stamp,omitempty,string"` // see stamp

	Package string `json:"package,omitempty"` // only under packageID
}

// packageID is the row of extras that is about the database itself.
var packageID = ID("")
