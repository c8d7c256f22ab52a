package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/satchel/satchel/formats"
)

func named(name string, tags ...string) *entry {
	return &entry{Entry: formats.Entry{Key: name, Type: formats.TypeOf(name), Tags: tags}, name: name, folded: formats.Fold(name)}
}

func TestSearch(t *testing.T) {
	entries := []*entry{named("ui/Café.png", "Main menu"), named("ui/click.wav", "sfx"), named("quit.png"), named("ui/deep/a.png")}
	for query, want := range map[string]string{
		"  ": "ui/Café.png ui/click.wav quit.png ui/deep/a.png", "CAFE\u0301": "ui/Café.png", `ui\ wav`: "ui/click.wav",
		"ui/ .png": "ui/Café.png ui/deep/a.png", "ui/*.png": "ui/Café.png", "*.wav": "ui/click.wav", "type:au": "ui/click.wav",
		"#main_m": "ui/Café.png", "#": "ui/Café.png ui/click.wav", "#sfx png": "", "*[": "", "*{": "",
	} {
		var got []string
		for _, e := range matching(entries, query) {
			got = append(got, e.name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func longList() *list {
	c := new(catalog)
	for i := range 100_000 {
		c.entries = append(c.entries, named(fmt.Sprintf("levels/%03d/sprite_%05d.png", i/1000, i)))
	}
	l := &list{scroller: scroller{height: 30}}
	l.replace(c)
	return l
}

func TestChoiceStaysInSight(t *testing.T) {
	v := &viewer{list: *longList()}
	for _, step := range []struct {
		in          input
		chosen, top int
	}{
		{input{keys: []ebiten.Key{ebiten.KeyUp}}, 0, 0},
		{input{keys: []ebiten.Key{ebiten.KeyPageDown, ebiten.KeyDown}}, 30, 1},
		{input{keys: []ebiten.Key{ebiten.KeyEnd, ebiten.KeyDown}}, 99_999, 99_970},
		{input{typed: "_9999"}, 9, 0},
		{input{typed: " x"}, 0, 0},
		{input{keys: []ebiten.Key{ebiten.KeyBackspace, ebiten.KeyEscape}, control: true}, 99_990, 99_961},
	} {
		if v.handle(step.in); v.list.chosen != step.chosen || v.list.top != step.top {
			t.Fatalf("after %+v row %d is chosen and %d is at the top", step.in, v.list.chosen, v.list.top)
		}
	}
}

func TestChosenTabIsAlwaysInSight(t *testing.T) {
	l, choices := newLayout(1200, 740, 1), slices.Repeat([]string{"a long name"}, 50)
	for chosen := range choices {
		visible := false
		for i, tab := range l.tabs(choices, chosen) {
			visible = visible || i == chosen && tab.In(l.tabsArea)
		}
		if !visible {
			t.Errorf("tab %d is not", chosen)
		}
	}
}

func TestWrap(t *testing.T) {
	if got, want := wrap("a/bc déf ghijklm\n\nn", 5), []string{"a/bc ", "déf ", "ghijk", "lm", "", "n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkSearch100000(b *testing.B) {
	l := longList()
	for _, query := range []string{"sprite 123", "*_1*.png"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				l.search(query)
			}
		})
	}
}
