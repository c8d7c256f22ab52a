// Package asset holds what a game gets from the loader: textures, models,
// sounds and the rest. It is also where a game registers types of its own;
// see [Register].
//
// Assets are shared, so treat them as read-only. Hot reload changes them in
// place, inside the Manager's Update.
package asset
