package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/resolve"
)

// Graph is assets with their direct dependencies, declared or named in their files.
type Graph struct {
	// Roots are where the trees start: every asset is reached from one.
	Roots  []string `json:"roots"`
	Assets []*Node  `json:"assets"`

	byKey map[string]*Node
}

// Node is one asset of a Graph.
type Node struct {
	Key          string   `json:"key"`
	Dependencies []string `json:"dependencies,omitempty"`
	Missing      []string `json:"missing,omitempty"`
	Error        string   `json:"error,omitempty"` // why its file's references are unknown
}

// NewGraph follows dependencies from keys, or from every asset if there are none.
func NewGraph(s *build.Sources, keys []string) (*Graph, error) {
	var level []resolve.Found
	var err error
	if len(keys) > 0 {
		level, err = s.Match(keys...)
	} else {
		level, err = s.Merged()
	}
	if err != nil {
		return nil, err
	}
	g := &Graph{Roots: []string{}, Assets: []*Node{}, byKey: map[string]*Node{}}
	names := map[resolve.Source]string{}
	// name gives an entry one node, however it is referred to.
	name := func(f *resolve.Found) (key string, isNew bool) {
		f.Part = ""
		if key, ok := names[f.Source()]; ok {
			return key, false
		}
		if key = f.Name(); g.byKey[key] != nil {
			key = f.Mount.Name + ":" + key
		}
		names[f.Source()], g.byKey[key] = key, &Node{Key: key}
		g.Assets = append(g.Assets, g.byKey[key])
		return key, true
	}
	level = slices.DeleteFunc(level, func(f resolve.Found) bool { _, isNew := name(&f); return !isNew })
	asked := len(level)
	for len(level) > 0 {
		nodes, deps := g.Assets[len(g.Assets)-len(level):], make([][]resolve.Found, len(level))
		_ = parallel.For(len(level), func(i int) (err error) {
			deps[i], err = s.Direct(level[i], func(ref string, _ error) { nodes[i].Missing = append(nodes[i].Missing, ref) })
			if err != nil {
				nodes[i].Error = err.Error()
			}
			return nil
		})
		level = nil
		for i, node := range nodes {
			for _, dep := range deps[i] {
				isPart := dep.Part != ""
				key, isNew := name(&dep)
				if isNew {
					level = append(level, dep)
				}
				if !isPart || key != node.Key {
					node.Dependencies = append(node.Dependencies, key)
				}
			}
		}
	}
	g.findRoots(g.Assets[:asked], len(keys) > 0)
	return g, nil
}

// findRoots takes all of nodes, or else those that nothing uses and one of each cycle that is left.
func (g *Graph) findRoots(nodes []*Node, all bool) {
	used, reached := map[string]bool{}, map[string]bool{}
	for _, n := range g.Assets {
		for _, dep := range n.Dependencies {
			used[dep] = true
		}
	}
	var reach func(key string)
	reach = func(key string) {
		if !reached[key] {
			reached[key] = true
			for _, dep := range g.byKey[key].Dependencies {
				reach(dep)
			}
		}
	}
	for _, cycles := range []bool{false, true} {
		for _, n := range nodes {
			if !cycles && (all || !used[n.Key]) || cycles && !reached[n.Key] {
				g.Roots = append(g.Roots, n.Key)
				reach(n.Key)
			}
		}
	}
}

// PrintTree writes a tree for each root. An asset's dependencies are shown only the first time.
func (g *Graph) PrintTree(w io.Writer) {
	const widest = 400        // bytes of indentation, so that a long chain is not printed as a square
	open := map[string]bool{} // false once printed
	var show func(key, branch, indent string)
	show = func(key, branch, indent string) {
		n, note := g.byKey[key], ""
		children := len(n.Dependencies) + len(n.Missing)
		onTrail, seen := open[key]
		switch {
		case onTrail:
			note = " (cycle)"
		case seen && children > 0:
			note = " (see above)"
		case n.Error != "":
			note = " (" + Printable(n.Error) + ")"
		}
		fmt.Fprintln(w, branch+Printable(key)+note)
		if seen {
			return
		}
		open[key] = true
		for i, dep := range slices.Concat(n.Dependencies, n.Missing) {
			fork, stem := "├── ", "│   "
			if i == children-1 {
				fork, stem = "└── ", "    "
			}
			if len(indent) > widest {
				stem = ""
			}
			if i < len(n.Dependencies) {
				show(dep, indent+fork, indent+stem)
			} else {
				fmt.Fprintln(w, indent+fork+Printable(dep)+" (missing)")
			}
		}
		open[key] = false
	}
	for _, root := range g.Roots {
		show(root, "", "")
	}
}

// PrintDOT writes the graph for Graphviz.
func (g *Graph) PrintDOT(w io.Writer) {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	id := func(key string) string { return `"` + escaper.Replace(Printable(key)) + `"` }
	fmt.Fprintln(w, "digraph assets {\n\trankdir=LR;\n\tnode [shape=box];")
	for _, n := range g.Assets {
		fmt.Fprintf(w, "\t%s;\n", id(n.Key))
		for _, dep := range slices.Concat(n.Dependencies, n.Missing) {
			fmt.Fprintf(w, "\t%s -> %s;\n", id(n.Key), id(dep))
		}
		for _, dep := range n.Missing {
			fmt.Fprintf(w, "\t%s [color=red, style=dashed];\n", id(dep))
		}
	}
	fmt.Fprintln(w, "}")
}
