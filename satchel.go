// Package satchel is the root of the asset loader for Ebitengine, and holds no
// code. A game imports [github.com/satchel/satchel/loader] to load, and
// [github.com/satchel/satchel/asset] for what it gets.
package satchel
