package texture

import "github.com/satchel/satchel/internal/parallel"

// inBands calls do for consecutive ranges of rows, on every core if there is enough work to share.
func inBands(rows, rowSize int, do func(from, to int)) {
	const bandSize = 256 << 10
	band := bandSize/max(rowSize, 1) + 1
	if rows <= band {
		do(0, rows)
		return
	}
	_ = parallel.For((rows+band-1)/band, func(i int) error {
		do(i*band, min(i*band+band, rows))
		return nil
	})
}
