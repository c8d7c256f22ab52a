package table

import (
	"reflect"
	"strings"
	"testing"
)

// FuzzUnquoted compares the fast way with encoding/csv, to which an empty quoted row sends the text.
func FuzzUnquoted(f *testing.F) {
	f.Add("a, b\r\n\n1, 2 ,,\r\r\n3")
	f.Add("a,b\n,\n\rc\r,d\r")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, `"`) {
			return
		}
		fast, library := sheet{separator: ','}, sheet{separator: ','}
		errs := [2]error{fast.parse([]byte(text+"\n,"), false), library.parse([]byte(text+"\n,\"\""), false)}
		if errs != [2]error{} || !reflect.DeepEqual(fast.rows, library.rows) {
			t.Errorf("got %+v, want %+v; %v", fast.rows, library.rows, errs)
		}
	})
}
