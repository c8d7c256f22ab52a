// Command satchel packs, converts, lists and checks a game's assets.
// Run "satchel help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/formats/container"
	"github.com/satchel/satchel/internal/build"
	"github.com/satchel/satchel/internal/inspect"
)

// The exit codes.
const (
	exitFault = 1
	exitUsage = 2
)

func main() {
	a := &app{console: newConsole(os.Stdout, os.Stderr)}
	os.Exit(a.finish(a.command().ExecuteC()))
}

// app is what every command shares.
type app struct {
	*console
	options container.Options
	started bool // the command line has been accepted
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "satchel",
		Short: "Pack, convert, list and check a game's assets",
		Long: `Satchel packs, converts, lists and checks a game's assets.

SRC is a folder; a .bpkg, .zip, .tar, .waa, .cpkg, .fres, .db or .wwproj file; or
the URL of a .bpkg. Several stack: a later one overrides an earlier one.

The exit code is 0 for success, 1 for a fault and 2 for a wrong command line.`,
		Example: `  satchel pack assets -o assets.bpkg
  satchel verify assets.bpkg
  satchel keys assets -o keys.go`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.BoolVar(&a.options.FollowLinks, "follow-links", false, "follow symbolic links that lead out of a source folder")
	flags.Var(limitsFlag{&a.options.Limits}, "limit", "change a limit, as in Bytes=2000000000 (ImageSide, Bytes, Entries, Nodes, Nesting, Depth)")
	root.AddCommand(a.pack(), a.build(), a.ls(), a.extract(), a.verify(), a.graph(), a.keys(), a.diff(), a.view())
	return root
}

// run makes a command's body: an error before it starts is one of usage.
func (a *app) run(body func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		a.started = true
		return body(args)
	}
}

// withSources is run for a command whose arguments are sources.
func (a *app) withSources(body func(s *build.Sources) error) func(*cobra.Command, []string) error {
	return a.run(func(locations []string) error {
		s, err := build.Open(locations, a.options)
		if err != nil {
			return err
		}
		defer s.Close()
		return body(s)
	})
}

// interruptible lets a command that writes remove its unfinished files at the first signal. A second one kills.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// finish reports err, and returns the exit code.
func (a *app) finish(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	a.note("satchel: " + inspect.Lines(err.Error()))
	if a.started {
		return exitFault
	}
	a.note(fmt.Sprintf("Run %q for usage.", cmd.CommandPath()+" --help"))
	return exitUsage
}

// version is that of Satchel's module, also where a game's go.mod builds it as a tool.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
