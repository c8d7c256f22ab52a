package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/formats"
)

// IsFan reports whether the triangles from a polygon's first corner cover it
// and nothing else, as they do for every convex one.
func IsFan(polygon [][3]float32) bool {
	origin, normal := widen(&polygon[0]), polygonNormal(polygon)
	for i := 2; i < len(polygon); i++ {
		if widen(&polygon[i-1]).sub(origin).cross(widen(&polygon[i]).sub(origin)).dot(normal) <= 0 {
			return false
		}
	}
	return true
}

func polygonNormal(polygon [][3]float32) (sum vec) {
	origin := widen(&polygon[0])
	for i := 2; i < len(polygon); i++ {
		sum = sum.add(widen(&polygon[i-1]).sub(origin).cross(widen(&polygon[i]).sub(origin)))
	}
	return sum
}

// Triangulate cuts a polygon of n corners, three or more, into n-2 triangles
// with its winding, and returns their corners' numbers. The polygon may be
// concave, and may have holes that are joined to its outline by a doubled edge.
func Triangulate(polygon [][3]float32) ([]int32, error) {
	c := newClipper(polygon)
	for before := 0; c.left > 3 && c.left != before; {
		before = c.left
		if !c.sweep() {
			return nil, fmt.Errorf("a face of %d corners is %w of the work allowed for it; triangulate it when exporting", len(polygon), formats.ErrLimit)
		}
	}
	// More than a triangle is left only if the outline crosses itself or has no area.
	for c.left > 2 {
		c.clip(c.ring[c.start].next)
	}
	return c.triangles, nil
}

type point [2]float64

// turn is positive if the way from a through b to c turns left.
func turn(a, b, c point) float64 { return mul(b[0]-a[0], c[1]-a[1]) - mul(b[1]-a[1], c[0]-a[0]) }

type ringCorner struct {
	point
	prev, next int32
	clipped    bool
}

// clipper cuts ears off a counter-clockwise ring.
type clipper struct {
	ring      []ringCorner
	start     int32   // any corner still in the ring
	left      int     // corners still in the ring
	dents     []int32 // the corners that can lie inside an ear, as a k-d tree
	work      int64   // tests that may still be made, so that time follows the polygon's size
	triangles []int32
}

func newClipper(polygon [][3]float32) *clipper {
	n := len(polygon)
	c := &clipper{ring: make([]ringCorner, n), left: n, work: 4096 * int64(n), triangles: make([]int32, 0, 3*(n-2))}
	// Dropping an axis rounds nothing, so corners that were in line stay so.
	normal := polygonNormal(polygon)
	u, v, facing := 0, 1, normal.z
	if math.Abs(normal.x) > math.Abs(facing) {
		u, v, facing = 1, 2, normal.x
	}
	if math.Abs(normal.y) > math.Abs(facing) {
		u, v, facing = 2, 0, normal.y
	}
	if facing < 0 {
		u, v = v, u
	}
	for i, p := range polygon {
		c.ring[i] = ringCorner{point: point{float64(p[u]), float64(p[v])}, prev: int32((i + n - 1) % n), next: int32((i + 1) % n)}
	}
	for i := range int32(n) {
		if turn(c.around(i)) <= 0 {
			c.dents = append(c.dents, i)
		}
	}
	c.arrange(c.dents, 0)
	return c
}

func (c *clipper) around(i int32) (before, at, after point) {
	r := &c.ring[i]
	return c.ring[r.prev].point, r.point, c.ring[r.next].point
}

// arrange puts the median along axis in the middle, and does the same to each half on the other axis.
func (c *clipper) arrange(dents []int32, axis int) {
	if len(dents) < 2 {
		return
	}
	slices.SortFunc(dents, func(a, b int32) int {
		return cmp.Or(cmp.Compare(c.ring[a].point[axis], c.ring[b].point[axis]), cmp.Compare(a, b))
	})
	c.arrange(dents[:len(dents)/2], 1-axis)
	c.arrange(dents[len(dents)/2+1:], 1-axis)
}

// sweep tries every corner, and again the neighbours of each that it clips.
// It reports whether that fitted in the work allowed.
func (c *clipper) sweep() bool {
	queue := make([]int32, c.left)
	for k, i := 0, c.start; k < len(queue); k, i = k+1, c.ring[i].next {
		queue[k] = i
	}
	// A neighbour waits for its later turn, which keeps the triangles small.
	waiting := make([]int32, len(c.ring))
	c.work -= int64(len(waiting))
	for _, i := range queue {
		waiting[i]++
	}
	for ; len(queue) > 0 && c.left > 3 && c.work > 0; queue = queue[1:] {
		i := queue[0]
		if waiting[i]--; waiting[i] == 0 && c.isEar(i) {
			r := c.ring[i]
			c.clip(i)
			queue = append(queue, r.prev, r.next)
			waiting[r.prev]++
			waiting[r.next]++
		}
	}
	return c.work > 0
}

func (c *clipper) isEar(i int32) bool {
	a, b, d := c.around(i)
	if t := turn(a, b, d); t != 0 {
		box := [2]point{{min(a[0], b[0], d[0]), min(a[1], b[1], d[1])}, {max(a[0], b[0], d[0]), max(a[1], b[1], d[1])}}
		return t > 0 && !c.holdsDent(c.dents, 0, &[3]point{a, b, d}, &box)
	}
	// A repeated corner or a spike has no area to lose.
	return mul(b[0]-a[0], d[0]-b[0])+mul(b[1]-a[1], d[1]-b[1]) <= 0
}

func (c *clipper) holdsDent(dents []int32, axis int, t *[3]point, box *[2]point) bool {
	if len(dents) == 0 {
		return false
	}
	c.work--
	middle := len(dents) / 2
	r := &c.ring[dents[middle]]
	p := r.point
	if !r.clipped && turn(t[0], t[1], p) >= 0 && turn(t[1], t[2], p) >= 0 && turn(t[2], t[0], p) >= 0 && !slices.Contains(t[:], p) {
		return true
	}
	return box[0][axis] <= p[axis] && c.holdsDent(dents[:middle], 1-axis, t, box) ||
		box[1][axis] >= p[axis] && c.holdsDent(dents[middle+1:], 1-axis, t, box)
}

func (c *clipper) clip(i int32) {
	r := &c.ring[i]
	c.triangles = append(c.triangles, r.prev, i, r.next)
	c.ring[r.prev].next, c.ring[r.next].prev = r.next, r.prev
	r.clipped, c.start = true, r.prev
	c.left--
}
