package formats

import (
	"iter"
	"slices"
	"strings"
)

// Flags is a list of import flags such as "mirrorY;mipmap=3". Names are
// case-sensitive, and unknown ones are ignored.
type Flags string

// All yields each flag's name and value, in order.
func (f Flags) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for item := range strings.SplitSeq(string(f), ";") {
			name, value, _ := strings.Cut(item, "=")
			if name = strings.TrimSpace(name); name != "" && !yield(name, strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// Value returns the last value given to a flag, and whether the flag is there.
func (f Flags) Value(name string) (value string, ok bool) {
	for n, v := range f.All() {
		if n == name {
			value, ok = v, true
		}
	}
	return value, ok
}

// Has reports whether the flag is there.
func (f Flags) Has(name string) bool {
	_, ok := f.Value(name)
	return ok
}

// With returns f and more together. Where both have a flag, more's value counts.
func (f Flags) With(more Flags) Flags {
	if f == "" || more == "" {
		return f + more
	}
	return f + ";" + more
}

// Without returns f less the named flags.
func (f Flags) Without(names ...string) Flags {
	var rest Flags
	for name, value := range f.All() {
		if slices.Contains(names, name) {
			continue
		}
		if value != "" {
			name += "=" + value
		}
		rest = rest.With(Flags(name))
	}
	return rest
}
