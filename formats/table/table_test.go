package table_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/formats/table"
)

type item struct {
	Name   string
	MaxHP  int
	Weight float64 `csv:"kg"`
	Rare   bool
}

func expect[T any](t *testing.T, text string, want T) {
	t.Helper()
	var got T
	if err := table.Unmarshal([]byte(text), &got, table.Options{}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
	}
}

func refuse[T any](t *testing.T, text string, mentions ...string) {
	t.Helper()
	var got T
	err := table.Unmarshal([]byte(text), &got, table.Options{})
	for _, word := range mentions {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%q: got %+v, %v; want an error with %q", text, got, err, word)
		}
	}
}

func TestSpreadsheetsFilesReadAsCleanOnes(t *testing.T) {
	for _, text := range []string{
		"name,maxhp,kg,rare\nÉpée,1200,1.5,true\nAxe,3,0.125,false\n",
		"\ufeffName;Max HP;KG;Rare\r\nÉpée;1.200;1,5;WAHR\r\nAxe;3;0,125;FALSCH\r\n;;;\r\n",
		"sep=|\nname|max_hp|kg|rare\nÉpée|1 200|1.5|yes\n\nAxe|3.0|12.5%|",
		"name\tmaxhp\tkg\trare\rÉpée\t1,200\t1.5\tTRUE\rAxe\t3\t1.25E-01\r",
		"Items,,,,\n,,,,\nrare,kg,notes,maxhp,name,\n1,\"1,5\",\"a \"\"b\"\",\nc\",1200,\"Épée\",\n0,\"0,125\",,3,Axe,\n",
		"name, maxhp, kg, rare, notes\nÉpée, 1200, 1.5, true, 12\" long\nAxe , 3, .125, false\n",
	} {
		expect(t, text, []item{{"Épée", 1200, 1.5, true}, {"Axe", 3, 0.125, false}})
	}
}

func TestEachShapeOfTarget(t *testing.T) {
	const text = "id,en,ja\nhi,Hello,やあ\nbye, Bye\n"
	expect(t, text, [][]string{{"id", "en", "ja"}, {"hi", "Hello", "やあ"}, {"bye", " Bye"}})
	expect(t, text, []map[string]string{{"id": "hi", "en": "Hello", "ja": "やあ"}, {"id": "bye", "en": " Bye", "ja": ""}})
	expect(t, text, map[string]map[string]string{"hi": {"en": "Hello", "ja": "やあ"}, "bye": {"en": " Bye", "ja": ""}})
	expect(t, text, map[string][]string{"hi": {"Hello", "やあ"}, "bye": {" Bye"}})
	expect(t, text, map[string]*struct{ JA string }{"hi": {"やあ"}, "bye": {}})
	expect(t, "level,xp\n1,100\n2,250\n", map[int]uint{1: 100, 2: 250})
	expect(t, "Experience,\n\nlevel,xp\n1,100\n", map[int]uint{1: 100})
	expect(t, "1,2,\n-1,4,\n", [][]int8{{1, 2}, {-1, 4}})
	expect(t, "1,5;2,5\n3,5;4\n", [][2]float32{{1.5, 2.5}, {3.5, 4}})
	expect(t, "a\nb\n", []string{"a", "b"})
	expect(t, "", []item{})
}

func TestCellsFillOtherTypes(t *testing.T) {
	type row struct {
		Wait  time.Duration
		Day   time.Time
		Cost  *int
		Drops []int
		Note  any
	}
	expect(t, "wait,day,cost,drops,note\n1.5s,2024-01-31,7,\"[1,2]\",x\n,,,,2\n",
		[]row{{1500 * time.Millisecond, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), new(7), []int{1, 2}, "x"}, {Note: 2.0}})
}

func TestAmbiguousAndWrongFilesNameTheCause(t *testing.T) {
	refuse[[]item](t, "name;kg\nAxe;1,234\n", "line 2", `"kg"`, "1,2340", "1234")
	refuse[[]item](t, "name;kg\nAxe;1.234\n", "fraction or thousands")
	refuse[[]item](t, "name,kg\nAxe,1,5\n", "line 2", "quotes")
	refuse[[]item](t, "name,kg\nAxe,1.2.3\n", "not a number")
	refuse[[]item](t, "name,kg\nAxe,1 2\n", "not a number")
	refuse[[]item](t, "name,kg\nAxe,NaN\n", "not a number")
	refuse[[]item](t, "name,maxhp\n\nAxe,1.5\n", "line 3", "whole")
	refuse[[]item](t, "name,maxhp\nAxe,1.23457E+15\n", "in full")
	refuse[[]item](t, "name,rare\nAxe,maybe\n", "maybe")
	refuse[[]item](t, "name,Name\na,b\n", "two columns")
	refuse[[]item](t, "Axe,3\n", "header")
	refuse[[]item](t, "name,kg\n12\",1\n\"Axe,1\nBow,2\n", "line 2")
	refuse[[]item](t, "name\n\xc9p\xe9e\n", "line 2", "UTF-8")
	refuse[[][]uint8](t, "1,256\n", "column 2", "uint8")
	refuse[map[string]int](t, "k,v\na,1\na,2\n", "line 3", `"a"`)
	refuse[[]struct{ Day time.Time }](t, "day\n01/02/2024\n", "year first")
	refuse[[]map[string]string](t, "name\nAxe, big\nBow\n", "line 2", "quotes")
	refuse[item](t, "name\na\n", "slice or a map")
}

func FuzzUnmarshal(f *testing.F) {
	f.Add([]byte("name;maxhp;kg;rare\r\n\"a\"\"\";1.200;1,5%;x\n"))
	f.Add([]byte("sep=,\n1,2,\n3 000,-4e1\n"))
	f.Fuzz(func(_ *testing.T, data []byte) {
		for _, v := range []any{new([]item), new([][]float32), new([]map[string]any), new(map[int][2]uint), new(map[string]*item), new([]int)} {
			_ = table.Unmarshal(data, v, table.Options{})
		}
	})
}

func TestALongTableKeepsItsOrderAndNamesItsFirstFault(t *testing.T) {
	text, want := []byte("n;half\n"), []map[string]float64{}
	for i := range 5000 {
		text, want = fmt.Appendf(text, "%d;%d,500\n", i, i%100), append(want, map[string]float64{"n": float64(i), "half": float64(i%100) + 0.5})
	}
	var got []map[string]float64
	if err := table.Unmarshal(text, &got, table.Options{}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d rows, %v", len(got), err)
	}
	text = []byte(strings.NewReplacer("\n2040;", "\nx;", "\n2050;", "\ny;").Replace(string(text)))
	if err := table.Unmarshal(text, &got, table.Options{}); err == nil || !strings.HasPrefix(err.Error(), `line 2042, column "n"`) {
		t.Errorf("got %v", err)
	}
}
