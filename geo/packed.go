package geo

import (
	"cmp"
	"slices"
)

// Packed is an R-tree of things that never change, such as a map's streets. It
// holds no pointer, so a file can hold it as it is. Entry 0 is unused, and the
// children of entry i are 2i and 2i+1; the second half are the leaves, each of
// which covers packedLeaf consecutive items.
type Packed []Area

const packedLeaf = 8

// SortAlongCurve puts items that are near each other on the map near each other in the slice, as Pack needs them.
func SortAlongCurve[T any](items []T, at func(T) Spot) {
	type keyed struct {
		key  uint64
		item T
	}
	sorted := make([]keyed, len(items))
	for i, item := range items {
		sorted[i] = keyed{hilbert(at(item)), item}
	}
	slices.SortStableFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
}

// hilbert is the place of s along a Hilbert curve, to within a few metres.
func hilbert(s Spot) (place uint64) {
	x, y := uint32(s.Lon)^1<<31, uint32(s.Lat)^1<<31
	for bit := 31; bit >= 8; bit-- {
		east, north := x>>bit&1, y>>bit&1
		place = place<<2 | uint64(3*east^north)
		if north == 0 {
			x, y = y^-east, x^-east
		}
	}
	return place
}

// Pack indexes items 0 to n-1.
func Pack(n int, area func(item int) Area) Packed {
	leaves := 1
	for leaves*packedLeaf < n {
		leaves *= 2
	}
	tree := slices.Repeat(Packed{Nowhere()}, 2*leaves)
	for item := range n {
		leaf := &tree[leaves+item/packedLeaf]
		*leaf = leaf.Union(area(item))
	}
	for i := leaves - 1; i > 0; i-- {
		tree[i] = tree[2*i].Union(tree[2*i+1])
	}
	return tree
}

// Bounds holds every item.
func (t Packed) Bounds() Area { return t[1] }

// items calls visit with those of the n items that a leaf covers.
func (t Packed) items(leaf, n int, visit func(item int)) {
	first := (leaf - len(t)/2) * packedLeaf
	for item := first; item < min(first+packedLeaf, n); item++ {
		visit(item)
	}
}

// Within visits, in order, each of the n items that meets an area, and some near it that do not.
func (t Packed) Within(n int, area Area, visit func(item int)) { t.within(1, n, area, visit) }

func (t Packed) within(i, n int, area Area, visit func(int)) {
	switch {
	case !t[i].Meets(area):
	case i >= len(t)/2:
		t.items(i, n, visit)
	default:
		t.within(2*i, n, area, visit)
		t.within(2*i+1, n, area, visit)
	}
}

// Around visits each of the n items that may be within *radius metres of a plane's
// origin, roughly the nearest first. visit shrinks the radius as it finds what it wants.
func (t Packed) Around(n int, plane Plane, radius *float64, visit func(item int)) {
	t.around(1, n, plane, radius, visit)
}

func (t Packed) around(i, n int, plane Plane, radius *float64, visit func(int)) {
	if i >= len(t)/2 {
		t.items(i, n, visit)
		return
	}
	children, gaps := [2]int{2 * i, 2*i + 1}, [2]float64{plane.toArea(t[2*i]), plane.toArea(t[2*i+1])}
	if gaps[1] < gaps[0] {
		children, gaps = [2]int{2*i + 1, 2 * i}, [2]float64{gaps[1], gaps[0]}
	}
	for k, child := range children {
		if gaps[k] <= *radius && t[child] != Nowhere() {
			t.around(child, n, plane, radius, visit)
		}
	}
}
