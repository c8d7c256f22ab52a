package material

// States are the render states that a file asks for. Ebitengine has no depth
// or stencil buffer, so most are only kept for a game's own renderer.
type States struct {
	Blend      string // "", "add", "multiply" or "copy"; "" is ordinary alpha blending
	Linear     bool   // filter textures rather than take the nearest texel
	DepthTest  Comparison
	DepthWrite bool
	Stencil    *Stencil // nil when there is no stencil test

	Order    uint64  // the asset database's execution order
	Layout   []Input // the asset database's shader parameters
	Mode     int     // FragEngine's RenderMode: 0 compute, 1 opaque, 2 transparent, ...
	SortBias float32 // FragEngine's ZSortingBias
	// Samplers holds FragEngine's sampler descriptions, such as "WWW_7_N_W", by slot.
	Samplers map[string]string
}

// DefaultStates returns the states of an opaque surface.
func DefaultStates() States { return States{DepthTest: LessOrEqual, DepthWrite: true, Mode: 1} }

// Comparison is a depth or stencil test.
type Comparison uint32

// The comparisons, numbered as in FragEngine and the asset database.
const (
	Never Comparison = iota
	Less
	Equal
	LessOrEqual
	Greater
	NotEqual
	GreaterOrEqual
	Always
	Untested // the test is off; the asset database calls this "Invalid"
)

// Stencil is a stencil test.
type Stencil struct {
	Front, Back                    StencilFace
	ReadMask, WriteMask, Reference uint32
}

// StencilFace is the stencil test for one side of a triangle. The operations, 0
// to 7, are keep, zero, replace, clamped increment and decrement, invert, and
// wrapping increment and decrement.
type StencilFace struct {
	Fail, Pass, DepthFail int
	Comparison            Comparison `json:"ComparisonKind"`
}

// Input is the kind of a shader's parameter in the asset database.
type Input uint32

// The kinds of input.
const (
	VertexUniforms Input = 1 + iota
	SharedUniforms       // of both stages
	FragmentTexture
)
