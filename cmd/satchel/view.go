package main

import (
	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/view"
)

func (a *app) view() *cobra.Command {
	var search string
	cmd := &cobra.Command{
		Use:   "view SRC...",
		Short: "Browse and preview assets in a window, live",
		Long: `View lists every variant of every asset, previews the chosen one, and follows
changes to the files. Type to search. It is the one command that needs a display.`,
		Example: `  satchel view assets
  satchel view assets.bpkg mods/winter --search 'level type:scene'`,
		Args: someSources,
		RunE: a.run(func(locations []string) error { return view.Run(locations, a.options, search) }),
	}
	cmd.Flags().StringVar(&search, "search", "", "start with these `words` in the search box")
	return cmd
}
