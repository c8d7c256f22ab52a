package typedjson_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/typedjson"
)

type (
	tile   uint16
	Inner  struct{ A, B []int }
	Other  struct{ B, C float32 }
	Tagged struct {
		X []float64 `json:"B"`
	}
	hidden struct{ C, D []int8 }
	tree   struct {
		A []tree
		B *tree
		C map[string]*tree
		D int
	}
	upper string
	// verbatim sees exactly the text that it is given.
	verbatim struct{ text string }
)

func (u *upper) UnmarshalText(text []byte) error {
	*u = upper(bytes.ToUpper(text))
	return nil
}

func (v *verbatim) UnmarshalJSON(text []byte) error {
	v.text += string(text)
	return nil
}

type two[T any] struct{ A, B T }

func targetsOf[T any]() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[two[T]](), reflect.TypeFor[two[[]T]](), reflect.TypeFor[two[[2]T]](), reflect.TypeFor[two[*T]](),
		reflect.TypeFor[two[[][]T]](), reflect.TypeFor[map[string]T](), reflect.TypeFor[map[string][]T](), reflect.TypeFor[T](),
	}
}

var targets = func() (all []reflect.Type) {
	for _, group := range [][]reflect.Type{
		targetsOf[int](), targetsOf[int8](), targetsOf[uint8](), targetsOf[int32](), targetsOf[uint32](), targetsOf[uint64](),
		targetsOf[tile](), targetsOf[float32](), targetsOf[float64](), targetsOf[string](), targetsOf[bool](), targetsOf[any](),
		targetsOf[json.Number](), targetsOf[json.RawMessage](), targetsOf[big.Int](), targetsOf[time.Time](), targetsOf[netip.Addr](),
		targetsOf[upper](), targetsOf[verbatim](), targetsOf[tree](), targetsOf[fmt.Stringer](), targetsOf[struct{ verbatim }](),
		targetsOf[map[int8]any](), targetsOf[map[uint]any](), targetsOf[map[upper]any](), targetsOf[map[float64]any](),
		targetsOf[struct {
			Inner
			*Other
		}](),
		targetsOf[struct {
			*Inner
			Tagged
			hidden
		}](),
		targetsOf[struct{ *hidden }](),
		targetsOf[struct {
			hidden `json:"a"`
			Inner  `json:"b"`
		}](),
		targetsOf[struct {
			A int     `json:",string"`
			B *string `json:"b,omitempty,string"`
			C []int   `json:"-"`
			D []int   `json:"-,"` //nolint:staticcheck // encoding/json calls this field "-"
			K any
			E any `json:"A b"`
		}](),
		targetsOf[struct {
			Low  any `json:"a"`
			High any `json:"A"`
		}](),
	} {
		all = append(all, group...)
	}
	return all
}()

// agree fails unless the packed form unpacks to text, and decodes as encoding/json decodes text.
func agree(t interface{ Fatalf(string, ...any) }, text []byte) { agreeOn(t, text, targets) }

func agreeOn(t interface{ Fatalf(string, ...any) }, text []byte, targets []reflect.Type) {
	packed, err := typedjson.Pack(text)
	if err != nil {
		t.Fatalf("%.500s: %v", text, err)
	}
	if back, err := typedjson.Unpack(packed, formats.Limits{}); err != nil || !bytes.Equal(back, text) {
		t.Fatalf("%.500s unpacks to %.500s, %v", text, back, err)
	}
	for _, target := range targets {
		want, got := reflect.New(target), reflect.New(target)
		wantErr := json.Unmarshal(text, want.Interface())
		err := typedjson.Unmarshal(packed, got.Interface(), formats.Linker{}, formats.Limits{})
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got.Interface(), want.Interface()) {
			t.Fatalf("%s into %v:\n got %+v, %v\nwant %+v, %v", text, target, got.Elem(), err, want.Elem(), wantErr)
		}
	}
}

var (
	oddNumbers = strings.Fields(`0 -0 1 -1 127 128 255 256 65536 2147483647 2147483648 -2147483649 16777217 9007199254740993
		9223372036854775807 9223372036854775808 18446744073709551615 123456789012345678901234567890 1.0 1.50 -0.0 0.1 1e2 1E-7 1e999
		1e-999 1e39 1e-45 3.4028235677973366e38 1.00000005960464477539062500000000000001 16777217.0000000001 16777217.0 0.30000000000000004`)
	names = []string{`"a"`, `"A"`, `"b"`, `"B"`, `"c"`, `"D"`, `"-"`, `"\u0061"`, `"K"`, `"A b"`, `"1"`, `"-0"`, `"300"`, `""`}
	words = []string{`null`, `true`, `false`, `""`, `"7"`, `"\"x\""`, `"é\n\ud800"`, `"AQID"`, `"10.0.0.1"`, `"2024-01-31T10:00:00Z"`}
)

func drawValue(t *rapid.T, depth, kind int) string {
	space := rapid.SampledFrom([]string{"", "", " ", "\n\t"}).Draw(t, "space")
	list := func(item func() string) string {
		items := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
		for i := range items {
			items[i] = item()
		}
		return space + strings.Join(items, ","+space)
	}
	inner := rapid.IntRange(0, 6).Draw(t, "kind")
	mixed := rapid.IntRange(0, 3).Draw(t, "mixed") == 3
	child := func() string {
		if mixed {
			inner = rapid.IntRange(0, 6).Draw(t, "kind")
		}
		return drawValue(t, depth-1, inner)
	}
	switch {
	case kind == 0 || depth < 0:
		return strconv.Itoa(rapid.IntRange(0, 99).Draw(t, "small"))
	case kind == 1:
		return rapid.SampledFrom(oddNumbers).Draw(t, "odd")
	case kind == 2:
		format := rapid.SampledFrom([]string{"%v", "%.3f", "%.17g", "%e"}).Draw(t, "format")
		return fmt.Sprintf(format, rapid.Float64Range(-1e9, 1e9).Draw(t, "float"))
	case kind == 3:
		return rapid.SampledFrom(words).Draw(t, "word")
	case kind < 6:
		return "[" + list(child) + "]"
	}
	return "{" + list(func() string { return rapid.SampledFrom(names).Draw(t, "name") + ":" + space + child() }) + "}"
}

func TestPackedFormDecodesAsEncodingJSONDecodesTheText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) { agree(t, []byte(drawValue(t, 3, 6))) })
}

func TestEveryOddNumberDecodesAsItsText(t *testing.T) {
	for _, n := range oddNumbers {
		agree(t, fmt.Appendf(nil, `{"a":[%s],"b":[0.5,%[1]s]}`, n))
		agree(t, fmt.Appendf(nil, `{"a":[1,%s,2]}`, n))
		agree(t, fmt.Appendf(nil, `{"a":%s}`, n))
	}
}

func TestLongArraysDecodeAsTheirText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	long := []reflect.Type{reflect.TypeFor[[]int64](), reflect.TypeFor[[]uint16](), reflect.TypeFor[[]float32](), reflect.TypeFor[[]float64](), reflect.TypeFor[[3]int]()}
	check := func(n int, last string, next func() string) {
		text := []byte("[")
		for range n {
			text = append(append(text, next()...), ',')
		}
		agreeOn(t, append(text, last+"]"...), long)
	}
	const n = 17_000
	for size := 1; size <= 8; size++ {
		check(n, "0", func() string { return fmt.Sprint(int64(random.Uint64()>>(64-8*size)) - int64(size&1)) })
	}
	check(70_000, "65536", func() string { return fmt.Sprint(random.IntN(1 << 16)) })
	for _, last := range []string{"-0.0", "0.00000001", "1e300", "16777217.0000000001"} {
		check(n, last, func() string { return fmt.Sprintf("%.3f", random.NormFloat64()) })
	}
	check(n, "1.50", func() string { return fmt.Sprint(float64(random.IntN(1e6)) / 1000) })
	check(n, "0", func() string { return fmt.Sprint(random.NormFloat64()) })
}

func TestRepeatedMembersMergeAsInEncodingJSON(t *testing.T) {
	agree(t, []byte(`{"a":[1,2,3],"A":[9],"a":[null,null,null],"b":[4],"b":null}`))
	agree(t, []byte(`{"a":{"a":[1],"d":2},"a":{"b":{"d":3}},"b":[{"d":1}],"b":[{"c":{}}]}`))
}

func TestErrorNamesTheFieldThatDoesNotFit(t *testing.T) {
	packed, _ := typedjson.Pack([]byte(`{"type":"LEVEL","rooms":[{"tiles":[1]},{"tiles":[1,300]}]}`))
	var level struct{ Rooms []struct{ Tiles []uint8 } }
	err := typedjson.Unmarshal(packed, &level, formats.Linker{}, formats.Limits{})
	if err == nil || !strings.Contains(err.Error(), "rooms[1].tiles") || !strings.Contains(err.Error(), "300") {
		t.Errorf("got %v", err)
	}
}

func TestLinksAreLoadedTogetherAndOnce(t *testing.T) {
	type picture struct{ key string }
	var asked [][]formats.Link
	linker := formats.Linker{
		Is: func(t reflect.Type) bool { return t == reflect.TypeFor[*picture]() },
		Load: func(links []formats.Link) error {
			asked = append(asked, links)
			for i := range links {
				links[i].Value = &picture{links[i].Key}
			}
			return nil
		},
	}
	type unit struct {
		Icon   *picture
		Frames []*picture
		Skins  map[string]struct{ Body [1]*picture }
		Next   *unit
	}
	var got unit
	text := `{"icon":"a", "frames":["b","",null,"a"], "next":{"skins":{"red":{"body":["c"]}}},} // done`
	if err := typedjson.Unmarshal([]byte(text), &got, linker, formats.Limits{}); err != nil {
		t.Fatal(err)
	}
	want := unit{
		Icon: &picture{"a"}, Frames: []*picture{{"b"}, nil, nil, {"a"}},
		Next: &unit{Skins: map[string]struct{ Body [1]*picture }{"red": {[1]*picture{{"c"}}}}},
	}
	if !reflect.DeepEqual(got, want) || len(asked) != 1 || len(asked[0]) != 3 || asked[0][2].Where != "next.skins.red.body[0]" {
		t.Errorf("got %+v after loading %+v", got, asked)
	}
	err := typedjson.Unmarshal([]byte(`{"frames":[{}]}`), &got, linker, formats.Limits{})
	if err == nil || !strings.Contains(err.Error(), "frames[0]") {
		t.Errorf("an object for a link gave %v", err)
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte(`{"type":"LEVEL","a":[0,1,2], "b":[1.50,1e3],"c":{"d":null}}`))
	f.Add([]byte(` [[1,4294967296],["\u00e9",true]] `))
	f.Fuzz(func(t *testing.T, text []byte) {
		if standard, err := formats.ValidText(text); err == nil && len(standard) == len(text) && json.Valid(text) {
			agree(t, text)
		} else if packed, err := typedjson.Pack(text); err == nil && bytes.HasSuffix(text, standard) {
			if back, err := typedjson.Unpack(packed, formats.Limits{}); err != nil || !bytes.Equal(back, text) {
				t.Fatalf("unpacks to %q, %v", back, err)
			}
		}
	})
}

func FuzzPacked(f *testing.F) {
	typedjson.Register("FUZZ", "a", "b.*")
	for _, text := range []string{`{"type":"FUZZ","a":[0,1],"b":{"c":"x"}}`, `{"a":[1.5,1e3],"b":[[4294967296],[{"d":1}]]}`} {
		packed, _ := typedjson.Pack([]byte(text))
		f.Add(packed)
	}
	const planesOfTwoFloats = "\x89STJ\x01p\x0f\x00\x00\x00\x00\x00\x00\x00d\x02\x01\x00\x00\x00\x00\x00\x00\x00\x00abcd" +
		"s\x02\x00\x00\x00\x00\x00\x00\x00\xfe\x01w\x00\x00\x00\x00\x00\x00\x00\x00"
	f.Add([]byte(planesOfTwoFloats))
	f.Fuzz(func(_ *testing.T, packed []byte) {
		limits := formats.Limits{Bytes: 1 << 20}
		_, _ = typedjson.Unpack(packed, limits)
		_, _ = typedjson.References(packed, limits)
		for i := len(packed) % 7; i < len(targets); i += 7 {
			_ = typedjson.Unmarshal(packed, reflect.New(targets[i]).Interface(), formats.Linker{}, limits)
		}
	})
}
