package main

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

func someSources(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one source: a folder or a container file")
	}
	return nil
}

// outputFlag adds the required -o, which completes to files with these extensions, or to folders.
func outputFlag(cmd *cobra.Command, to *string, usage string, extensions ...string) {
	cmd.Flags().StringVarP(to, "output", "o", "", usage)
	if len(extensions) == 0 {
		_ = cmd.MarkFlagDirname("output") // fails only for an unknown flag
	} else {
		_ = cmd.MarkFlagFilename("output", strings.Fields(strings.ReplaceAll(strings.Join(extensions, " "), ".", ""))...)
	}
	args := cmd.Args
	cmd.Args = cobra.MatchAll(args, func(*cobra.Command, []string) error {
		if *to == "" {
			return errors.New("name the output with -o")
		}
		return nil
	})
}

// platformFlag adds --platform, and passes each use of it to set.
func platformFlag(cmd *cobra.Command, usage string, set func(platform.Flags)) {
	cmd.Flags().Func("platform", usage, func(list string) error {
		flags, err := platform.Parse(list)
		set(flags)
		return err
	})
	_ = cmd.RegisterFlagCompletionFunc("platform", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var choices []string
		for flag := platform.Windows; flag <= platform.Web; flag <<= 1 {
			choices = append(choices, typed[:strings.LastIndex(typed, ",")+1]+flag.String())
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	})
}

// limitsFlag sets a field of Limits by the name that errors give it.
type limitsFlag struct{ limits *formats.Limits }

func (limitsFlag) String() string { return "" }
func (limitsFlag) Type() string   { return "NAME=N" }

func (f limitsFlag) Set(setting string) error {
	name, value, _ := strings.Cut(strings.TrimPrefix(setting, "Limits."), "=")
	field := reflect.ValueOf(f.limits).Elem().FieldByNameFunc(func(n string) bool { return strings.EqualFold(n, name) })
	if !field.IsValid() {
		return fmt.Errorf("there is no limit called %q", name)
	}
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil || n <= 0 {
		return fmt.Errorf("%s needs a positive whole number", name)
	}
	field.SetInt(n)
	return nil
}

func matchFlag(cmd *cobra.Command, to *[]string) {
	cmd.Flags().StringArrayVar(to, "match", nil, "take only the keys, folders or #tags that match a `pattern`; may be repeated")
}
