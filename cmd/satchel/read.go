package main

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/inspect"
	"github.com/satchel/satchel/internal/keygen"
	"github.com/satchel/satchel/platform"
)

func (a *app) ls() *cobra.Command {
	var match []string
	cmd := &cobra.Command{
		Use:   "ls SRC...",
		Short: "List assets, and where their bytes go",
		Example: `  satchel ls assets.bpkg
  satchel ls assets --match 'levels/1/**' --match '#music'`,
		Args: someSources,
		RunE: a.withSources(func(s *build.Sources) error {
			a.warn(s.Warnings...)
			listing, err := inspect.List(s, match)
			if err != nil {
				return err
			}
			return a.print(listing, listing.Print)
		}),
	}
	matchFlag(cmd, &match)
	return cmd
}

func (a *app) graph() *cobra.Command {
	var (
		keys []string
		dot  bool
	)
	cmd := &cobra.Command{
		Use:   "graph SRC...",
		Short: "Show dependencies as a tree, or for Graphviz",
		Example: `  satchel graph assets --key model/ship.obj
  satchel graph assets --dot | dot -Tsvg > assets.svg`,
		Args: someSources,
		RunE: a.withSources(func(s *build.Sources) error {
			a.warn(s.Warnings...)
			graph, err := inspect.NewGraph(s, keys)
			if err != nil {
				return err
			}
			if dot {
				return a.print(graph, graph.PrintDOT)
			}
			return a.print(graph, graph.PrintTree)
		}),
	}
	cmd.Flags().StringArrayVar(&keys, "key", nil, "start at this `key`, folder, glob or #tag; may be repeated")
	cmd.Flags().BoolVar(&dot, "dot", false, "print Graphviz's DOT language")
	return cmd
}

func (a *app) verify() *cobra.Command {
	var v inspect.Verification
	cmd := &cobra.Command{
		Use:   "verify SRC...",
		Short: "Check hashes, decoding, dependencies and key spelling",
		Long: `Verify reads and decodes every variant of every asset as a game would, without
a display. It exits with 1 if anything is damaged, does not decode or compile,
needs a missing asset, is in a cycle, or differs from another key only by case.`,
		Example: `  satchel verify assets
  satchel verify assets.bpkg patch.bpkg --platform windows --platform linux,opengl`,
		Args: someSources,
		RunE: a.withSources(func(s *build.Sources) error {
			v.Progress = a.progress
			report, err := v.Run(s)
			if err != nil {
				return err
			}
			a.warn(report.Warnings...)
			for _, fault := range report.Faults {
				a.note(inspect.Lines(fault.String()))
			}
			err = a.print(report, func(w io.Writer) {
				fmt.Fprintf(w, "%s checked, %s", count(report.Assets, "asset"), count(len(report.Faults), "fault"))
				if n := len(report.Undecoded); n > 0 {
					fmt.Fprintf(w, " (%d with no decoder)", n)
				}
				fmt.Fprintln(w)
			})
			if len(report.Faults) > 0 {
				return errors.New("verification failed")
			}
			return err
		}),
	}
	platformFlag(cmd, "also resolve dependencies as on the platform in this `list`, such as linux,opengl; may be repeated",
		func(f platform.Flags) { v.Platforms = append(v.Platforms, f) })
	cmd.Flags().StringArrayVar(&v.Exclude, "exclude", nil, "do not decode the keys, folders or #tags that match a `pattern`; may be repeated")
	cmd.Flags().StringVar(&v.Locale, "locale", "", "the `locale` of a game that always sets one")
	return cmd
}

func (a *app) keys() *cobra.Command {
	var output, pkg string
	cmd := &cobra.Command{
		Use:   "keys SRC... -o FILE.go",
		Short: "Generate typed keys, so that a renamed asset is a compile error",
		Long: `Keys writes a constant for each asset: sprites/hero.png becomes SpritesHero,
whose Get method returns an *asset.Texture.`,
		Example: `  satchel keys assets -o keys/keys.go
  //go:generate go tool satchel keys assets -o keys.go`,
		Args: someSources,
		PreRunE: func(*cobra.Command, []string) error {
			if filepath.Ext(output) != ".go" {
				return fmt.Errorf("the output %s must end in .go", output)
			}
			if pkg != "" && (!token.IsIdentifier(pkg) || pkg == "_") {
				return fmt.Errorf("%q cannot be a Go package's name", pkg)
			}
			return nil
		},
		RunE: a.withSources(func(s *build.Sources) error {
			a.warn(s.Warnings...)
			result, err := keygen.Write(s, output, pkg)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) {
				fmt.Fprintf(w, "%s: %s in package %s\n", output, count(len(result.Keys), "key"), result.Package)
			})
		}),
	}
	outputFlag(cmd, &output, "the Go `file` to write", ".go")
	cmd.Flags().StringVar(&pkg, "package", "", "the package's `name` (default: that of the file's folder)")
	return cmd
}
