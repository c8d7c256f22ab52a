package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/internal/door"
	"github.com/satchel/satchel/internal/parallel"
	"github.com/satchel/satchel/internal/pool"
	"github.com/satchel/satchel/resolve"
)

// build makes a new edition of r. Outside a reload it also installs it.
func (s scope) build(r *record, f *file, j *job) *result {
	defer j.finish()
	if s.decoded.Store(true); s.staging == nil {
		s.m.misses.Add(1)
	}
	start, before := time.Now(), r.current()
	if before != nil && before.value == nil {
		before = nil
	}
	res := &result{edition: j.edition}
	j.record, j.replacing = r, s.staging != nil && before != nil
	if res.value, res.err = j.decodeOwn(r.resolve, r.as, f); res.err == nil && j.newWarning(before) {
		res.value, res.err = nil, j.warning
	}
	if res.err == nil {
		if res.shows = res.edition; j.replacing && before.err == nil && j.repeats(before.shows) {
			res.value, res.shows = before.value, before.shows
		}
	} else if j.stop.Load() == nil {
		j.substitute(res, before)
	}
	if stop := j.stop.Load(); stop != nil {
		return failure(stop)
	}
	res.took = time.Since(start)
	if s.staging != nil {
		if res.err != nil && !res.gone {
			_ = res.err.Error() // searches for near keys now, so that Update need not
		}
		s.m.promptCollector(res.gpuBytes)
		return res
	}
	if res.reported = res.value == nil; res.err != nil && !res.reported {
		s.m.warn(standsIn, r.key(), res.err)
	}
	s.m.install(r, res)
	return res
}

// repeats reports whether j had the same files and assets to work from as old.
// That is so when a dependency has failed to reload, and has kept its last good value.
func (j *job) repeats(old *edition) bool {
	if old.err != nil || len(old.needs) != len(j.edition.needs) || !old.sameInputs(j.view, old.checked.Load()) {
		return false
	}
	had := map[*edition]bool{}
	for _, need := range old.needs {
		had[need.shows] = true
	}
	return !slices.ContainsFunc(j.edition.needs, func(need *edition) bool { return need.shows == nil || !had[need.shows] })
}

// newWarning reports whether a reload has lost something that before had,
// although the asset's own file is the same: its texture is half written, say.
func (j *job) newWarning(before *result) bool {
	if j.staging == nil || before == nil || j.edition.warnings <= before.shows.warnings {
		return false
	}
	good := before.shows
	return before.checked.Load() >= j.layout && good.inputs[0](j.view, good.checked.Load())
}

// substitute finds a value for a result that failed: the last good one of the
// same mount, that of a mount beneath, any other last good one, or a placeholder.
func (j *job) substitute(res, before *result) {
	if before != nil && before.shows.location == "" { // a placeholder
		defer func() {
			if res.value == nil {
				res.value, res.shows = before.value, before.shows
			}
		}()
	} else if before != nil && j.lastGoodServes(before) {
		res.value, res.shows = before.value, before.shows
		if j.own == nil || j.own.mount.Location == before.shows.location {
			return
		}
	}
	if value := j.decodeBeneath(j.record.as); value != nil {
		res.value, res.shows, res.err = value, res.edition, j.inOwnMount(res.err)
	}
	if res.value != nil || before != nil && before.shows.location == "" {
		return
	}
	if res.gone = j.replacing && j.own == nil && errors.Is(res.err, fs.ErrNotExist); !res.gone && j.m.options.Placeholders {
		j.placeholder(res)
	}
}

// decodeBeneath returns the asset of the first mount under that of j's own file in which it decodes, or nil.
func (j *job) decodeBeneath(as reflect.Type) any {
	for f := j.own; f != nil; {
		above := f.Found
		if f, _ = j.find(func(n *resolve.Namespace) (resolve.Found, error) { return n.Beneath(above) }); f != nil {
			if value, err := j.decode(f, as); err == nil {
				return value
			}
		}
	}
	return nil
}

func (j *job) inOwnMount(err error) error { return fmt.Errorf("in %s: %w", j.own.mount.Location, err) }

// standsIn is the warning for a load that has both a value and an error.
const standsIn = "an asset failed to load, and another stands in"

// lastGoodServes reports whether loads should go on giving before. They should
// while only files have changed, and otherwise while its key and mount are still there.
func (j *job) lastGoodServes(before *result) bool {
	return before.checked.Load() >= j.layout ||
		j.own != nil && slices.ContainsFunc(j.mounts, func(mt *mount) bool { return mt.Location == before.shows.location })
}

func (j *job) placeholder(res *result) {
	f := &file{Found: &resolve.Found{Entry: formats.Entry{Key: j.record.key()}}}
	d, _ := door.Choose(&f.Entry, false, j.record.as, func() ([]byte, error) { return nil, nil })
	if d == nil || d.Placeholder == nil {
		return
	}
	if value, err := guard(func() (any, error) { return d.Placeholder(j.host(f)) }); err == nil {
		res.value, res.shows, res.decoder, res.location = value, res.edition, d, ""
	}
}

// decodeOwn decodes the entry that ask finds. f is that, or nil if it is yet to be found.
func (j *job) decodeOwn(ask question, as reflect.Type, f *file) (any, error) {
	var err error
	if f == nil {
		j.own, err = j.find(ask)
	} else {
		j.own = f
		j.depend(stillFinds(ask, f))
	}
	if err != nil {
		return nil, err
	}
	if err := j.Limits.CheckNesting(j.depth); err != nil {
		j.depend(never)
		return nil, err
	}
	return j.decode(j.own, as)
}

// never is the input of a failure whose cause is not among the other inputs.
func never(*view, uint64) bool { return false }

// decode loads f's declared dependencies, then runs its decoder.
func (j *job) decode(f *file, as reflect.Type) (any, error) {
	defer f.early.Store(nil)
	if j.batch != nil && j.depth > 0 {
		defer j.batch.discover(f.Found)()
	}
	if err := j.loadDeclared(f); err != nil {
		return nil, err
	}
	d, err := decoderFor(f, as)
	if err != nil {
		return nil, err
	}
	j.edition.decoder, j.edition.location, j.edition.cost = d, f.mount.Location, 0

	value, err := guard(func() (any, error) { return j.host(f).run(d) })
	if j.edition.cost == 0 {
		j.edition.cost = max(f.Size, 1)
	}
	return value, err
}

// run gives a decoder the bytes that it asks for.
func (h host) run(d *door.Decoder) (any, error) {
	if d.Input == door.Streamed {
		return d.Decode(nil, h)
	}
	f := h.file
	var buf []byte
	if d.Input == door.Borrowed && f.early.Load() == nil && h.job.Limits.CheckBytes(f.Size) == nil {
		borrowed := pool.Get(int(f.Size) + 1)
		defer pool.Put(borrowed)
		buf = *borrowed
	}
	data, err := f.bytes(buf)
	if d.Input == door.Ordinary && err == nil {
		data, h, err = h.uncook(data)
	}
	if err != nil {
		return nil, err
	}
	if d.Input != door.Borrowed {
		return d.Decode(data, h)
	}
	cooked, cookLater := h.job.m.cooked.Get(&f.Entry, d.Type, data)
	if cooked != nil {
		defer pool.Put(cooked)
		h.entry = new(f.Entry)
		h.entry.Cooked = true
		return d.Decode(*cooked, h)
	}
	value, err := d.Decode(data, h)
	if cookLater != nil && err == nil {
		cookLater(func() ([]byte, error) { return f.mount.read(f.Found) })
	}
	return value, err
}

// guard turns a panic in a game's or a library's code into an error.
func guard(f func() (any, error)) (value any, err error) {
	defer func() {
		if p := recover(); p != nil {
			value, err = nil, fmt.Errorf("the decoder panicked: %v", p)
		}
	}()
	return f()
}

// loadDeclared loads everything that f's entry depends on, deepest first, so
// that however long a chain is, the stack stays short.
func (j *job) loadDeclared(f *file) error {
	if len(f.Dependencies) == 0 {
		return nil
	}
	order, err := j.Order(*f.Found, func(dep *resolve.Found) bool {
		r := j.index.Get(dep.String(), nil)
		return r != nil && j.ready(r) != nil
	})
	if err != nil {
		j.depend(never)
		return err
	}
	_ = parallel.For(len(order)-1, func(i int) error { // failures are remembered, and met again below
		dep := j.fileOf(&order[i])
		if r, err := j.recordOf(dep, nil); err == nil {
			j.obtain(r, dep, j)
		}
		return nil
	})
	for _, key := range f.Dependencies {
		_, err := j.need(key, nil, func(n *resolve.Namespace) (resolve.Found, error) { return n.Dependency(*f.Found, key) })
		if err != nil && !lacksDecoder(errors.Unwrap(err)) {
			return err
		}
	}
	return nil
}
