package assetdb

import (
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/formats/material"
	"github.com/satchel/satchel/internal/sized"
)

// directDependencies reads a row of asset_dependencies. Only a MATERIAL needs its blob.
func directDependencies(k kind, row, blob []byte) ([]int64, error) {
	if list, ok := sized.Whole(row, 8); ok {
		row = list
	}
	var ids []int64
	for rest := row; len(rest) >= 8; rest = rest[8:] {
		ids = append(ids, int64(le.Uint64(rest)))
	}
	if k != kindMaterial {
		if len(row)%8 != 0 {
			return nil, fmt.Errorf("its %d bytes of dependencies are not a list of IDs", len(row))
		}
		return ids, nil
	}
	// A MATERIAL's row also has its shader's modules, and the original pads it with
	// junk. So it is read only for the shader, and the blob gives the textures.
	instance, ok := material.DecodeInstance(blob)
	if !ok {
		return nil, fmt.Errorf("the MATERIAL's %d bytes are not a list of parameters", len(blob))
	}
	direct, isTexture := make([]int64, 1), map[int64]bool{}
	for _, id := range instance.TextureIDs() {
		direct, isTexture[int64(id)] = append(direct, int64(id)), true
	}
	shader := slices.IndexFunc(ids, func(id int64) bool { return !isTexture[id] })
	if shader < 0 {
		return nil, errors.New("asset_dependencies does not give the MATERIAL's shader")
	}
	direct[0] = ids[shader]
	return direct, nil
}

func appendIDs(row []byte, ids ...int64) []byte {
	for _, id := range ids {
		row = le.AppendUint64(row, uint64(id))
	}
	return row
}
