package inspect

import (
	"bufio"
	"image"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/formats/mesh"
	"github.com/satchel/satchel/formats/sound"
	"github.com/satchel/satchel/formats/texture"
	"github.com/satchel/satchel/resolve"
)

// loadedSize estimates the memory that an asset takes in a game, from its
// header where that tells. What cannot be decoded counts as its bytes.
func loadedSize(f *resolve.Found, t formats.Type, limits formats.Limits) int64 {
	measure := map[formats.Type]func(*resolve.Found, formats.Limits) (int64, error){
		formats.Texture: pixelBytes, formats.Model: meshBytes, formats.Audio: sampleBytes,
	}[t]
	if measure != nil {
		if size, err := measure(f, limits); err == nil {
			return size
		}
	}
	return f.Size
}

func pixelBytes(f *resolve.Found, limits formats.Limits) (size int64, err error) {
	if f.Flags == "" {
		if width, height := dimensions(f); width > 0 {
			return 4 * int64(width) * int64(height), nil
		}
	}
	data, err := f.Read(nil)
	if err != nil {
		return 0, err
	}
	img, err := texture.Decode(data, f.Flags, limits)
	if err != nil {
		return 0, err
	}
	for _, levels := range img.Layers {
		for _, level := range levels {
			size += 4 * int64(level.Rect.Dx()) * int64(level.Rect.Dy())
		}
	}
	return size, nil
}

// dimensions returns zeros unless the index or a header has them.
func dimensions(f *resolve.Found) (width, height int) {
	if f.Cooked {
		return f.Width, f.Height
	}
	r, err := f.Open()
	if err != nil {
		return 0, 0
	}
	defer r.Close()
	config, _, _ := image.DecodeConfig(bufio.NewReader(r))
	return config.Width, config.Height
}

func meshBytes(f *resolve.Found, limits formats.Limits) (size int64, err error) {
	data, err := f.Read(nil)
	if err != nil {
		return 0, err
	}
	model, err := mesh.Decode(&f.Entry, data, limits)
	if err != nil {
		return 0, err
	}
	for i := range model.Parts {
		size += model.Parts[i].Size()
	}
	return size, nil
}

// sampleBytes follows asset.Sound: an effect keeps its file and its samples, and music is streamed.
func sampleBytes(f *resolve.Found, _ formats.Limits) (int64, error) {
	const bytesPerSecond = 48000 * sound.FrameSize
	r, err := f.Open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	d, err := sound.NewDecoder(r, f.Flags)
	if err != nil || !d.IsEffect(f.Flags) {
		return 0, err
	}
	return f.Size + int64(d.Duration().Seconds()*bytesPerSecond), nil
}
