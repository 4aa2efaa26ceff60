package mesh

import "math"

// tree is a hierarchy of boxes round the triangles that move together.
type tree struct {
	bone      int
	nodes     []node
	triangles []int32
}

// node is a leaf with count triangles from first, or else has children at the next index and at first.
type node struct {
	box
	first, count int32
}

type box struct{ lo, hi [3]float32 }

func emptyBox() box {
	const most = math.MaxFloat32
	return box{[3]float32{most, most, most}, [3]float32{-most, -most, -most}}
}

func (b *box) add(p [3]float32) {
	for k, x := range p {
		if x < b.lo[k] {
			b.lo[k] = x
		}
		if x > b.hi[k] {
			b.hi[k] = x
		}
	}
}

const (
	leafSize  = 6
	fairDepth = 40 // below this, nodes are halved by count, which bounds the depth of any tree
)

// Prepare does now the work that the first Cast would do.
func (m *Mesh) Prepare() {
	m.once.Do(func() {
		byBone, boxes := make([][]int32, len(m.Bones)), make([]box, len(m.Indices)/3)
		for i := range boxes {
			boxes[i] = emptyBox()
			for _, v := range m.Indices[3*i : 3*i+3] {
				boxes[i].add(m.Vertices[v].Pos)
			}
			bone := int(m.Vertices[m.Indices[3*i]].Bone)
			for bone != 0 && (m.Bones[bone].Op == Glow || m.Bones[bone].Op == Still) {
				bone = m.Bones[bone].Parent
			}
			byBone[bone] = append(byBone[bone], int32(i))
		}
		for bone, triangles := range byBone {
			if triangles != nil {
				t := tree{bone: bone, triangles: triangles}
				t.split(boxes, 0, len(triangles), 0)
				m.trees = append(m.trees, t)
			}
		}
	})
}

// split adds a node for some triangles, and parts them across the middle of their centres' widest spread.
func (t *tree) split(boxes []box, first, count, depth int) {
	list, bounds, centers := t.triangles[first:first+count], emptyBox(), emptyBox()
	for _, i := range list {
		b := &boxes[i]
		bounds.add(b.lo)
		bounds.add(b.hi)
		centers.add([3]float32{b.lo[0] + b.hi[0], b.lo[1] + b.hi[1], b.lo[2] + b.hi[2]})
	}
	at := len(t.nodes)
	if t.nodes = append(t.nodes, node{bounds, int32(first), int32(count)}); count <= leafSize {
		return
	}
	axis := 0
	for k := range 3 {
		if centers.hi[k]-centers.lo[k] > centers.hi[axis]-centers.lo[axis] {
			axis = k
		}
	}
	low := 0
	for k, i := range list {
		if boxes[i].lo[axis]+boxes[i].hi[axis] < (centers.lo[axis]+centers.hi[axis])/2 {
			list[k], list[low] = list[low], i
			low++
		}
	}
	if low == 0 || low == count || depth > fairDepth {
		low = count / 2
	}
	t.split(boxes, first, low, depth+1)
	t.nodes[at].first, t.nodes[at].count = int32(len(t.nodes)), 0
	t.split(boxes, first+low, count-low, depth+1)
}
