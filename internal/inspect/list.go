// Package inspect describes what a stack of containers holds: the logic of
// satchel's ls, graph and verify commands.
package inspect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/resolve"
)

// Listing is the assets of a stack, and where their bytes go.
type Listing struct {
	Assets   []Asset          `json:"assets"`
	ByType   map[string]Usage `json:"byType"`
	ByFolder map[string]Usage `json:"byFolder"` // each folder's own files, without its subfolders'
	Total    Usage            `json:"total"`
}

// Asset is one variant of one asset.
type Asset struct {
	Key          string   `json:"key"`
	Type         string   `json:"type"`
	Platform     string   `json:"platform,omitempty"`
	Locale       string   `json:"locale,omitempty"`
	Size         int64    `json:"size"`
	Stored       int64    `json:"stored"`
	Loaded       int64    `json:"loaded"`
	Cooked       bool     `json:"cooked,omitempty"`
	Removed      bool     `json:"removed,omitempty"`
	Flags        string   `json:"flags,omitempty"`
	MIME         string   `json:"mime,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Dependencies []string `json:"dependencies,omitempty"`
	Source       string   `json:"source"`
}

// Usage adds up some assets.
type Usage struct {
	Assets int   `json:"assets"`
	Stored int64 `json:"stored"`
	Loaded int64 `json:"loaded"`
}

func (u Usage) plus(a *Asset) Usage {
	return Usage{u.Assets + 1, u.Stored + a.Stored, u.Loaded + a.Loaded}
}

// List describes every variant that match picks, or all if match is empty.
func List(s *build.Sources, match []string) (*Listing, error) {
	found, err := s.Contents()
	if err == nil {
		found, err = build.Matching(found, match)
	}
	if err != nil {
		return nil, err
	}
	l := &Listing{Assets: make([]Asset, len(found)), ByType: map[string]Usage{}, ByFolder: map[string]Usage{}}
	_ = parallel.For(len(found), func(i int) error {
		l.Assets[i] = describe(&found[i], s.Limits)
		return nil
	})
	for i := range l.Assets {
		if a := &l.Assets[i]; !a.Removed {
			folder := path.Dir(a.Key)
			l.ByType[a.Type], l.ByFolder[folder], l.Total = l.ByType[a.Type].plus(a), l.ByFolder[folder].plus(a), l.Total.plus(a)
		}
	}
	return l, nil
}

func describe(f *resolve.Found, limits formats.Limits) Asset {
	a := Asset{
		Key: f.Key, Type: "removed", Locale: f.Locale, Size: f.Size, Stored: cmp.Or(f.Stored, f.Size),
		Cooked: f.Cooked, Removed: f.Removed, Flags: string(f.Flags), MIME: f.MIME, Tags: f.Tags,
		Dependencies: f.Dependencies, Source: f.Mount.Location,
	}
	if f.Platform != 0 {
		a.Platform = f.Platform.String()
	}
	if f.Removed {
		return a
	}
	var data []byte
	if formats.NeedsContent(&f.Entry) {
		data, _ = f.Read(nil) // a damaged asset is still listed; verify reports it
	}
	t := formats.Detect(&f.Entry, data)
	a.Type, a.Loaded = t.String(), loadedSize(f, t, limits)
	return a
}

// Print writes the listing as tables.
func (l *Listing) Print(w io.Writer) {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(t, "KEY\tTYPE\tVARIANT\tSTORED\tLOADED\tTAGS")
	for _, a := range l.Assets {
		fmt.Fprintf(t, "%s\t%s\t%s\t%s\t%s\t%s\n", Printable(a.Key), a.Type, cmp.Or(Printable(strings.TrimSpace(a.Platform+" "+a.Locale)), "-"),
			Bytes(a.Stored), Bytes(a.Loaded), cmp.Or(Printable(strings.Join(a.Tags, ",")), "-"))
	}
	row := func(name string, u Usage) {
		fmt.Fprintf(t, "%s\t%d\t%s\t%s\n", Printable(name), u.Assets, Bytes(u.Stored), Bytes(u.Loaded))
	}
	table := func(title string, rows map[string]Usage) {
		fmt.Fprintf(t, "\n%s\tASSETS\tSTORED\tLOADED\n", title)
		largestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(rows[b].Stored, rows[a].Stored), cmp.Compare(a, b)) }
		for _, name := range slices.SortedFunc(maps.Keys(rows), largestFirst) {
			row(name, rows[name])
		}
	}
	table("FOLDER", l.ByFolder)
	table("TYPE", l.ByType)
	row("total", l.Total)
	_ = t.Flush() // as with the other writes, w keeps its errors
}
