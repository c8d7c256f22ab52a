package asset

import (
	"reflect"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/typedjson"
	"github.com/satchel/satchel/internal/door"
)

func init() {
	door.Plain = plainDecoder
	door.TypeName = func(_ *formats.Entry, data []byte) string { return typedjson.TypeName(data) }
}

func plainDecoder(as reflect.Type) *door.Decoder {
	return &door.Decoder{
		Asset: as,
		Decode: func(data []byte, h door.Host) (any, error) {
			v := reflect.New(as.Elem()).Interface()
			return v, newContext(h).Unmarshal(data, v)
		},
		Replace: func(held, fresh any) { reflect.ValueOf(held).Elem().Set(reflect.ValueOf(fresh).Elem()) },
	}
}

// Unmarshal decodes JSON into the value that v points to.
func (c *Context) Unmarshal(data []byte, v any) error { return formats.UnmarshalJSON(data, v) }
