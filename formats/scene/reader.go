package scene

import (
	"slices"
	"strings"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/doctree"
)

func init() {
	references := func(data []byte, limits formats.Limits) ([]string, error) {
		f, err := Parse(data, limits)
		if err != nil {
			return nil, err
		}
		return slices.Concat(f.Prefabs, f.Assets), nil
	}
	formats.Register(formats.Format{Name: "scene JSON", Type: formats.Scene, Extensions: []string{".scene"}, References: references})
	formats.Register(formats.Format{Name: "prefab JSON", Type: formats.Prefab, Extensions: []string{".prefab"}, References: references})
}

// File is a scene or prefab that has yet to be joined to the files that it names. See [File.Link].
type File struct {
	// Prefabs and Assets are those files, as it spells them, each once.
	Prefabs, Assets []string

	root   *edit
	limits formats.Limits
}

// edit is what a file says of one node: all of it, or how it differs from a prefab's.
type edit struct {
	name, class               *string
	position, rotation, scale vector
	properties                Properties
	assets                    []slot
	children                  []*edit

	prefab    int // index into File.Prefabs, or none
	overrides []*edit

	path   string // of an override
	remove bool
}

// vector is those components of a position, rotation or scale that the file gives: v[from:to].
type vector struct {
	v        [3]float64
	from, to uint8
}

type slot struct {
	name  string
	asset int // index into File.Assets, or none to empty the slot
}

const none = -1

// Parse reads a .scene or .prefab file.
func Parse(data []byte, limits formats.Limits) (*File, error) {
	doc, err := doctree.JSON(data)
	if err != nil {
		return nil, err
	}
	defer doc.Release()
	r := reader{Doc: doc, file: &File{limits: limits}, prefabs: map[string]int{}, assets: map[string]int{}}
	if r.file.root = r.node(doc.Root, false, 1); r.Err != nil {
		return nil, r.Err
	}
	return r.file, nil
}

type reader struct {
	*doctree.Doc
	file            *File
	prefabs, assets map[string]int
}

func (r *reader) node(n *doctree.Node, isOverride bool, depth int) *edit {
	e := &edit{prefab: none}
	if err := r.file.limits.CheckNesting(depth); err != nil {
		r.Fail(n, "%w", err)
		return e
	}
	fields := r.Members(n, doctree.Object)
	for i := range fields {
		if fields[i].Kind != doctree.Null {
			r.field(e, &fields[i], isOverride, depth)
		}
	}
	if e.overrides != nil && e.prefab == none {
		r.Fail(n, `"overrides" needs a "prefab" to change`)
	}
	return e
}

func (r *reader) field(e *edit, n *doctree.Node, isOverride bool, depth int) {
	switch name := n.Name; {
	case name == "name":
		e.name = new(r.String(n))
	case name == "class":
		e.class = new(r.String(n))
	case name == "position":
		e.position = r.vector(n, vector{})
	case name == "rotation":
		e.rotation = r.vector(n, vector{from: 2, to: 3})
	case name == "scale":
		e.scale = r.vector(n, vector{to: 3})
	case name == "properties":
		if r.Members(n, doctree.Object) != nil {
			e.properties = doctree.Value[Properties](r.Doc, n).(Properties)
		}
	case name == "assets":
		for _, ref := range r.Members(n, doctree.Object) {
			e.assets = append(e.assets, slot{strings.Clone(ref.Name), r.ref(&ref, &r.file.Assets, r.assets)})
		}
	case name == "children":
		children := r.Members(n, doctree.Array)
		for i := range children {
			e.children = append(e.children, r.node(&children[i], false, depth+1))
		}
	case name == "prefab" && !isOverride:
		e.prefab = r.ref(n, &r.file.Prefabs, r.prefabs)
	case name == "overrides" && !isOverride:
		for _, member := range r.Members(n, doctree.Object) {
			override := r.node(&member, true, depth+1)
			override.path, e.overrides = member.Name, append(e.overrides, override)
		}
	case name == "remove" && isOverride:
		e.remove = r.Bool(n, false)
	case strings.HasPrefix(name, "$"): // "$schema", "$comment"
	case isOverride:
		r.Fail(n, "an override has no field %q: it takes name, class, position, rotation, scale, properties, assets, children and remove", name)
	default:
		r.Fail(n, `a node has no field %q: put the game's own values under "properties"`, name)
	}
}

// vector reads two or three numbers, or one that goes to the components of single.
func (r *reader) vector(n *doctree.Node, single vector) vector {
	if n.Kind != doctree.Array && single.to > 0 {
		x := r.Float(n, 0)
		single.v = [3]float64{x, x, x}
		return single
	}
	items := n.Children()
	if n.Kind != doctree.Array || len(items) < 2 || len(items) > 3 {
		r.Want(n, "an array of two or three numbers")
		return vector{}
	}
	v := vector{to: uint8(len(items))}
	for i := range items {
		v.v[i] = r.Float(&items[i], 0)
	}
	return v
}

// ref returns the index in list of the file that n names, adding it if need be.
func (r *reader) ref(n *doctree.Node, list *[]string, index map[string]int) int {
	if n.Kind != doctree.String && n.Kind != doctree.Null {
		r.Want(n, "a file's name")
	}
	if n.Kind != doctree.String || n.Text == "" {
		return none
	}
	if _, known := index[n.Text]; !known {
		index[n.Text], *list = len(*list), append(*list, r.String(n))
	}
	return index[n.Text]
}
