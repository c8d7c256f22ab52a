// Package gltf reads glTF 2.0 and GLB: meshes, materials, the node tree, skins,
// morph targets and animations. Importing it registers the format.
package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
)

// The layout of a GLB file.
const (
	glbMagic        = "glTF"
	glbHeaderSize   = 12
	chunkHeaderSize = 8
	jsonChunk       = "JSON"
	binaryChunk     = "BIN\x00"
)

// supported lists the extensions that a file may require.
var supported = []string{
	"KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp", "MSFT_texture_dds",
	"KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
	"KHR_lights_punctual", // a model has no lights, so these cannot change it
}

func init() {
	formats.Register(formats.Format{
		Name: "GLB", Type: formats.Model, Extensions: []string{".glb"}, References: references,
		Match: func(data []byte) bool { return bytes.HasPrefix(data, []byte(glbMagic+"\x02\x00\x00\x00")) },
	})
	formats.Register(formats.Format{
		Name: "glTF", Type: formats.Model, Extensions: []string{".gltf"}, References: references, Weak: true,
		Match: func(data []byte) bool {
			start := bytes.TrimSpace(formats.Text(data[:min(len(data), 64)]))
			return bytes.HasPrefix(start, []byte("{")) && bytes.Contains(formats.Text(data), []byte(`"asset"`))
		},
	})
}

// Is reports whether an entry's bytes are glTF or GLB.
func Is(e *formats.Entry, data []byte) bool {
	f := formats.Identify(e, data)
	return f != nil && (f.Name == "glTF" || f.Name == "GLB")
}

// File is a parsed file, whose contents are decoded on demand. It is not safe for concurrent use.
type File struct {
	doc     document
	chunk   []byte // a GLB's binary chunk
	read    func(ref string) ([]byte, error)
	buffers map[integer][]byte
	shared  map[integer][]float32 // accessors from which primitives pick their vertices
	limits  formats.Limits
	memory  int64 // decoded so far
}

// Open parses a glTF or GLB file. It calls read, later, for each buffer that is
// a file of its own. The File holds on to data, but nothing decoded from it
// does, except [Image.Data].
func Open(data []byte, read func(ref string) ([]byte, error), limits formats.Limits) (*File, error) {
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(f.doc.ExtensionsRequired, func(name string) bool { return slices.Contains(supported, name) })
	if len(missing) > 0 {
		return nil, fmt.Errorf("the file requires %s, which is not supported; export it without", strings.Join(missing, " and "))
	}
	f.read, f.limits = read, limits
	return f, nil
}

func parse(data []byte) (f *File, err error) {
	f = &File{buffers: map[integer][]byte{}, shared: map[integer][]float32{}}
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		if data, f.chunk, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	if err = formats.UnmarshalJSON(data, &f.doc); err != nil {
		// Another version has other types, and then its number is the better message.
		_ = formats.UnmarshalJSON(data, &f.doc.header)
	}
	switch asset := f.doc.Asset; {
	case asset.Version != "" && asset.Version != "2" && !strings.HasPrefix(asset.Version, "2."):
		return nil, versionError(asset.Version)
	case asset.MinVersion != "" && asset.MinVersion != "2.0":
		return nil, versionError(asset.MinVersion)
	case err == nil && asset.Version == "":
		return nil, errors.New("not glTF: it has no asset.version")
	}
	return f, err
}

func versionError(version string) error {
	return fmt.Errorf("glTF %s is not supported; export the model as glTF 2.0", version)
}

func splitGLB(data []byte) (text, chunk []byte, err error) {
	le := binary.LittleEndian
	if len(data) < glbHeaderSize {
		return nil, nil, errors.New("the GLB file is cut short")
	}
	if version := le.Uint32(data[4:]); version != 2 {
		return nil, nil, versionError(fmt.Sprint(version))
	}
	size := int64(le.Uint32(data[8:]))
	if size > int64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB file is cut short: it has %d of its %d bytes", len(data), size)
	}
	for rest := data[glbHeaderSize:max(size, glbHeaderSize)]; len(rest) >= chunkHeaderSize; {
		length, kind, body := int64(le.Uint32(rest)), string(rest[4:chunkHeaderSize]), rest[chunkHeaderSize:]
		if length > int64(len(body)) {
			return nil, nil, fmt.Errorf("the GLB file's %q chunk is cut short", kind)
		}
		if kind == jsonChunk && text == nil {
			text = bytes.TrimRight(body[:length], "\x00") // some exporters pad with these, not spaces
		} else if kind == binaryChunk && chunk == nil {
			chunk = body[:length]
		}
		rest = body[length:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB file has no JSON chunk")
	}
	return text, chunk, nil
}

func references(data []byte, _ formats.Limits) ([]string, error) {
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	var refs []string
	for _, b := range f.doc.Buffers {
		refs = append(refs, fileName(b.URI))
	}
	for _, image := range f.doc.Images {
		refs = append(refs, fileName(image.URI))
	}
	slices.Sort(refs)
	return slices.DeleteFunc(slices.Compact(refs), func(ref string) bool { return ref == "" }), nil
}

// fileName returns the file that a URI names, or "" if it is empty or holds its data.
func fileName(uri string) string {
	if len(uri) >= len("data:") && strings.EqualFold(uri[:len("data:")], "data:") {
		return ""
	}
	if name, err := url.PathUnescape(uri); err == nil {
		return name
	}
	return uri // the exporter escaped nothing, as in "100%.png"
}

func decodeDataURI(uri string) ([]byte, error) {
	kind, content, _ := strings.Cut(uri, ",")
	content, err := url.PathUnescape(content)
	if err != nil || !strings.HasSuffix(kind, ";base64") {
		return []byte(content), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=\r\n"))
}

// spend counts memory that is about to be allocated against the limit.
func (f *File) spend(bytes int64) error {
	f.memory += bytes
	return f.limits.CheckBytes(f.memory)
}

func (f *File) buffer(i integer) (data []byte, err error) {
	if data, ok := f.buffers[i]; ok {
		return data, nil
	}
	b, err := item(f.doc.Buffers, i, "buffer")
	if err != nil {
		return nil, err
	}
	if b.URI == "" {
		return f.chunk, nil
	}
	if name := fileName(b.URI); name != "" {
		data, err = f.read(name)
	} else {
		data, err = decodeDataURI(b.URI)
	}
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", i, err)
	}
	f.buffers[i] = data
	return data, f.spend(int64(len(data)))
}

// view returns a buffer view's bytes and stride.
func (f *File) view(i integer) ([]byte, integer, error) {
	v, err := item(f.doc.BufferViews, i, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	data, err := f.buffer(v.Buffer)
	if err != nil {
		return nil, 0, err
	}
	if end := v.ByteOffset + v.ByteLength; end > integer(len(data)) {
		return nil, 0, fmt.Errorf("buffer %d is cut short: it has %d bytes, and view %d needs %d", v.Buffer, len(data), i, end)
	}
	return data[v.ByteOffset:][:v.ByteLength], v.ByteStride, nil
}
