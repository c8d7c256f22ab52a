package resolve

import (
	"path"
	"strings"
)

// Dependency resolves one of the keys in from.Dependencies.
func (n *Namespace) Dependency(from Found, key string) (Found, error) {
	if from.Mount.Prefix == "" {
		return n.Resolve(key)
	}
	return n.first(key, from.Mount.Prefix+"/"+key, key)
}

// Reference resolves a name written inside from's file: relative to that file,
// then to the root of its mount, then to the root of the namespace. A path from
// an artist's machine means its longest tail that exists beside the file.
func (n *Namespace) Reference(from Found, ref string) (Found, error) {
	name, dir := strings.ReplaceAll(ref, `\`, "/"), path.Dir(from.Path)
	if strings.HasPrefix(name, "#") {
		return n.first(ref, dir+"/"+name, from.Address+name)
	}
	var keys []string
	beside, rooted := path.Join(dir, name), strings.HasPrefix(name, "/")
	if !rooted {
		keys = append(keys, beside)
	}
	if from.Mount.Prefix != "" {
		keys = append(keys, from.Mount.Prefix+"/"+name)
	}
	keys = append(keys, name)

	const longestPath = 4096 // bounds the work, which grows with the square
	onDrive := strings.Contains(name, ":/")
	if (rooted || onDrive || strings.HasPrefix(beside, "../")) && len(name) <= longestPath {
		for tail, more := name, true; more; {
			if _, tail, more = strings.Cut(tail, "/"); more && !strings.HasPrefix(tail, "../") {
				keys = append(keys, dir+"/"+tail)
			}
		}
	}
	return n.first(ref, keys...)
}
