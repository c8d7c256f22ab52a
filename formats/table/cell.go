package table

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/satchel/satchel/formats/typedjson"
)

// setter fills a zero value from a cell.
type setter func(to reflect.Value, cell string) error

// truths includes what spreadsheets write in other languages.
var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "x": true, "1": true,
	"wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true,
	"false": false, "no": false, "n": false, "0": false,
	"falsch": false, "faux": false, "falso": false, "onwaar": false,
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isNumber(t reflect.Type) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64
}

func (d *decoder) setterFor(t reflect.Type) setter {
	if t.Kind() == reflect.String && !readsText(t) {
		return func(to reflect.Value, cell string) error {
			to.SetString(cell)
			return nil
		}
	}
	set := d.parserFor(t)
	return func(to reflect.Value, cell string) error {
		if cell = strings.TrimSpace(cell); cell == "" {
			return nil
		}
		return set(to, cell)
	}
}

// parserFor returns a setter for cells that are trimmed and not empty.
func (d *decoder) parserFor(t reflect.Type) setter {
	switch {
	case d.links.Is(t):
		d.serial = true
		where := func() string { return d.where(d.line, d.column) }
		return func(to reflect.Value, cell string) error {
			d.links.Set(to, cell, where)
			return nil
		}
	case t.Kind() == reflect.Pointer:
		set := d.parserFor(t.Elem())
		return func(to reflect.Value, cell string) error {
			to.Set(reflect.New(t.Elem()))
			return set(to.Elem(), cell)
		}
	case t == reflect.TypeFor[time.Duration]():
		return setDuration
	case t == reflect.TypeFor[time.Time]():
		return setTime
	case readsText(t):
		d.serial = true
		return func(to reflect.Value, cell string) error {
			return invalid(to.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(cell)))
		}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
	case t.Kind() == reflect.Bool:
		return setBool
	case isNumber(t):
		return d.setNumber
	}
	d.serial = true
	return d.setJSON
}

func invalid(err error) error {
	if err != nil {
		return fmt.Errorf("is invalid: %w", err)
	}
	return nil
}

// setJSON takes a cell as JSON, or as a string if it is not that.
func (d *decoder) setJSON(to reflect.Value, cell string) error {
	text := []byte(cell)
	if to.Kind() == reflect.String || !json.Valid(text) {
		text, _ = json.Marshal(cell) // a string cannot fail
	}
	return invalid(typedjson.Unmarshal(text, to.Addr().Interface(), d.links.Linker, d.limits))
}

func setBool(to reflect.Value, cell string) error {
	truth, ok := truths[strings.ToLower(cell)]
	if !ok {
		return errors.New("is neither true nor false")
	}
	to.SetBool(truth)
	return nil
}

func setDuration(to reflect.Value, cell string) error {
	duration, err := time.ParseDuration(strings.Replace(cell, ",", ".", 1))
	if err != nil {
		return errors.New("is not a duration such as 1.5s or 200ms")
	}
	to.SetInt(int64(duration))
	return nil
}

func setTime(to reflect.Value, cell string) error {
	for _, layout := range [...]string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006/1/2"} {
		if t, err := time.Parse(layout, cell); err == nil {
			to.Set(reflect.ValueOf(t))
			return nil
		}
	}
	return errors.New("is not a date with the year first, such as 2024-01-31")
}

func (d *decoder) setNumber(to reflect.Value, cell string) error {
	if to.CanInt() {
		if n, err := strconv.Atoi(cell); err == nil && !to.OverflowInt(int64(n)) { // as most are
			to.SetInt(int64(n))
			return nil
		}
	}
	number, err := d.plainNumber(cell, !to.CanFloat())
	if err != nil {
		return err
	}
	if to.CanFloat() {
		f, err := strconv.ParseFloat(number, to.Type().Bits())
		to.SetFloat(f)
		return numberFault(err, to)
	}
	if strings.ContainsAny(number, ".eE") { // "3.0" and "1E+06" are whole too
		f, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return numberFault(err, to)
		}
		if f != math.Trunc(f) || math.Abs(f) >= 1e11 { // from there on, spreadsheets round when they use exponents
			return errors.New("is not a whole number, written in full")
		}
		number = strconv.FormatInt(int64(f), 10)
	}
	if to.CanInt() {
		n, err := strconv.ParseInt(number, 10, to.Type().Bits())
		to.SetInt(n)
		return numberFault(err, to)
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(number, "+"), 10, to.Type().Bits())
	if err != nil && strings.HasPrefix(number, "-") {
		err = strconv.ErrRange
	}
	to.SetUint(n)
	return numberFault(err, to)
}

func numberFault(err error, to reflect.Value) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("does not fit in %v", to.Type())
	}
	return errNotNumber
}
