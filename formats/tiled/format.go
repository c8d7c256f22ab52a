package tiled

import (
	"bytes"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/doctree"
)

func init() {
	within := []string{".json", ".xml"}
	formats.Register(formats.Format{
		Name: "Tiled map", Type: formats.Scene, Extensions: []string{".tmx", ".tmj"}, Within: within,
		Match: IsMap, Weak: true, References: references,
	})
	// Tilesets and templates are not assets by themselves, but they name files too.
	formats.Register(formats.Format{
		Name: "Tiled tileset or template", Type: formats.Data, Extensions: []string{".tsj", ".tj"},
		Within: append([]string{".tsx", ".tx"}, within...), Match: isPart, Weak: true, References: references,
	})
}

// IsMap reports whether data looks like a Tiled map.
func IsMap(data []byte) bool {
	if doctree.RootName(data) == "map" {
		return bytes.Contains(formats.Text(data), []byte("tilewidth"))
	}
	return doctree.HasKeys(data, "tilewidth", "layers", "tilesets")
}

func isPart(data []byte) bool {
	root := doctree.RootName(data)
	return root == "tileset" || root == "template" || doctree.HasKeys(data, "tilewidth", "tileheight", "spacing", "name") ||
		doctree.HasKeys(data, "tileset", "object", "type")
}

// references lists the tilesets, templates and images that a file names itself.
// Properties of the type "file" are left out: they may name anything, such as the next level.
func references(data []byte, _ formats.Limits) ([]string, error) {
	doc, err := parseDoc(data)
	if err != nil {
		return nil, err
	}
	defer doc.Release()
	var refs []string
	seen := map[string]bool{"": true}
	var visit func(n *doctree.Node)
	visit = func(n *doctree.Node) {
		children := n.Children()
		for i := range children {
			switch child := &children[i]; child.Name {
			case "data", "chunks", "properties", "tileproperties", "propertytypes", "tilepropertytypes", "wangsets":
			case "source", "template", "image":
				if child.Kind == doctree.String && !seen[child.Text] {
					seen[child.Text], refs = true, append(refs, doc.String(child))
				}
				fallthrough
			default:
				visit(child)
			}
		}
	}
	visit(doc.Root)
	return refs, nil
}
