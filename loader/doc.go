// Package loader loads a game's assets, the same from a folder as from a pack.
//
//	hero, err := loader.Get[asset.Texture]("hero.png") // from ./assets or assets.bpkg
//
// [Load] and [Get] use the [Default] manager. Make a [Manager] with [New] or
// [Embed] to choose what is mounted.
//
// # Keys
//
// A key is a slash path from a mount's root. Letter case, backslashes, a leading
// "./" and Unicode normal form do not matter. Where no entry has the literal
// key, "base:ui/a.png" names one mount, "icon@web.png" one variant,
// "hero.glb#Walk" a part of a file, and a number an ID. The error for a missing
// key wraps [io/fs.ErrNotExist].
//
// # Lifetime
//
// Assets are shared, and read-only to the game. There is nothing to release:
// the cache holds them strongly up to [Options].Budget and weakly after that,
// so whatever the game holds stays valid and is what the next load returns.
//
// # Changes
//
// [Manager.Watch], [Manager.Mount], [Manager.Unmount] and [Manager.SetLocale]
// change what keys mean. The new assets are decoded in the background, and
// reach those that the game holds in place, inside [Manager.Update].
package loader
