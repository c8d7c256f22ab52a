package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/inspect"
	"github.com/satchel/satchel/platform"
)

// jobFlags adds the flags that pack and diff share.
func jobFlags(cmd *cobra.Command, job *build.Job) {
	flags := cmd.Flags()
	flags.BoolVar(&job.Raw, "raw", false, "keep every source byte: cook nothing")
	flags.BoolVar(&job.Lossy, "lossy", false, "drop, with a warning, what the output format cannot hold")
	flags.StringArrayVar(&job.Exclude, "exclude", nil, "leave out the keys, folders or #tags that match a `pattern`; may be repeated")
	flags.StringVar(&job.Name, "name", "", "the package's `name`, for keys such as name:ui/a.png")
	platformFlag(cmd, "leave out the variants of platforms other than this `list`, such as linux,opengl", func(f platform.Flags) { job.Platform |= f })
}

func (a *app) pack() *cobra.Command {
	var job build.Job
	cmd := &cobra.Command{
		Use:   "pack SRC... -o OUT",
		Short: "Merge sources into one pack, or convert between formats",
		Long: `Pack merges its sources and writes the format that OUT's extension names:
` + strings.Join(build.Extensions(), " ") + `.

What an earlier OUT has already cooked is reused, and OUT is replaced only once
the new one is whole. Metadata that the format cannot hold is an error.`,
		Example: `  satchel pack assets -o assets.bpkg
  satchel pack assets mods/hd -o web.bpkg --platform web --exclude '*.psd'
  satchel pack base.waa -o base.zip`,
		Args:    someSources,
		PreRunE: func(*cobra.Command, []string) error { return job.Check() },
		RunE: a.run(func(args []string) error {
			job.Sources = args
			result, err := a.runJob(job)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { printResult(w, result) })
		}),
	}
	outputFlag(cmd, &job.Output, "the `file` to write", build.Extensions()...)
	jobFlags(cmd, &job)
	cmd.Flags().BoolVar(&job.Fres, "fres", false, "also write a .fres descriptor for the .bpkg")
	cmd.Flags().BoolVar(&job.Walgelijk, "walgelijk", false, "make the .zip a Walgelijk package")
	return cmd
}

func (a *app) build() *cobra.Command {
	return &cobra.Command{
		Use:   "build CONFIG.json [BASE]",
		Short: "Write several outputs from one configuration",
		Long: `Build packs each entry of the file's "config" list, with "common" beneath it.
Its folders start at BASE, or else beside the file.

  {"common": [{"root_folder": "base", "assets": ["ui/**"]}],
   "config": [{"root_folder": "forest", "database": "../forest.bpkg", "assets": ["**"]}]}`,
		Example: `  satchel build assets.json`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: a.run(func(args []string) error {
			jobs, err := build.ReadConfig(args[0], append(args, "")[1])
			if err != nil {
				return err
			}
			results := make([]*build.Result, len(jobs))
			for i, job := range jobs {
				if results[i], err = a.runJob(job); err != nil {
					return err
				}
			}
			return a.print(results, func(w io.Writer) {
				for _, result := range results {
					printResult(w, result)
				}
			})
		}),
	}
}

func (a *app) diff() *cobra.Command {
	var job build.Job
	cmd := &cobra.Command{
		Use:   "diff OLD NEW -o PATCH",
		Short: "Write a patch that turns OLD into NEW",
		Long: `Diff writes what has changed, been added or been removed. A .bpkg patch mounts
only over OLD. A .wwproj mod mounts over anything, and cannot remove an asset.`,
		Example: `  satchel diff v1.bpkg assets -o patch.bpkg
  satchel diff assets modded -o mod.wwproj`,
		Args: cobra.ExactArgs(2),
		PreRunE: func(_ *cobra.Command, args []string) error {
			job.Old, job.Sources = args[:1], args[1:]
			return job.Check()
		},
		RunE: a.run(func(_ []string) error {
			result, err := a.runJob(job)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) {
				for i, keys := range [][]string{result.Added, result.Changed, result.Removed} {
					for _, key := range keys {
						fmt.Fprintf(w, "%c %s\n", "+~-"[i], inspect.Printable(key))
					}
				}
				printResult(w, result)
			})
		}),
	}
	outputFlag(cmd, &job.Output, "the .bpkg or .wwproj `file` to write", ".bpkg", ".wwproj")
	jobFlags(cmd, &job)
	return cmd
}

func (a *app) runJob(job build.Job) (*build.Result, error) {
	job.Options, job.Progress = a.options, a.progress
	ctx, stop := interruptible()
	defer stop()
	result, err := job.Run(ctx)
	if len(result.Skipped) > 0 {
		const most = 10
		line := strings.Join(result.Skipped[:min(most, len(result.Skipped))], ", ")
		if more := len(result.Skipped) - most; more > 0 {
			line += fmt.Sprintf(" and %d more (--json lists them all)", more)
		}
		a.note("skipped " + inspect.Printable(line))
	}
	a.warn(result.Warnings...)
	return result, err
}

func printResult(w io.Writer, r *build.Result) {
	fmt.Fprintf(w, "%s: %s, %s\n", r.Output, count(r.Assets, "asset"), inspect.Bytes(r.Size))
}
func (a *app) extract() *cobra.Command {
	var x build.Extraction
	cmd := &cobra.Command{
		Use:   "extract SRC... -o DIR",
		Short: "Write assets as ordinary files, with sidecars for their metadata",
		Long: `Extract writes a folder that loads as its sources do. A cooked texture comes
back as PNG and a cooked mesh as OBJ. Nothing is written outside DIR.`,
		Example: `  satchel extract assets.bpkg -o unpacked
  satchel extract base.waa --match 'music/**' -o music --force`,
		Args: someSources,
		RunE: a.withSources(func(s *build.Sources) error {
			x.Progress = a.progress
			ctx, stop := interruptible()
			defer stop()
			result, err := x.Run(ctx, s)
			a.warn(result.Warnings...)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { printResult(w, result) })
		}),
	}
	outputFlag(cmd, &x.Folder, "the `folder` to write into")
	matchFlag(cmd, &x.Match)
	cmd.Flags().BoolVar(&x.Force, "force", false, "overwrite files that exist")
	cmd.Flags().BoolVar(&x.Lossy, "lossy", false, "drop, with a warning, what a folder cannot hold")
	return cmd
}
