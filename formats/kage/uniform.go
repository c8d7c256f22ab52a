package kage

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"strings"
)

// Uniform is a variable that a game sets when it draws.
type Uniform struct {
	Name string
	Type string // as in Kage, of one element: "float", "ivec2", "mat4", "bool", ...
	// Size is how many numbers a value has: 6 for a [3]vec2. It is -1 for an
	// array whose length calls one of Kage's functions, such as len.
	Size int
}

// IsFloat reports whether u takes floating-point numbers. Ebitengine does not
// convert: the others need integers or booleans.
func (u Uniform) IsFloat() bool { return u.Type != "bool" && !strings.HasPrefix(u.Type, "i") }

var typeSizes = map[string]int{
	"bool": 1, "int": 1, "float": 1, "vec2": 2, "vec3": 3, "vec4": 4,
	"ivec2": 2, "ivec3": 3, "ivec4": 4, "mat2": 4, "mat3": 9, "mat4": 16,
}

// maxElements is far more uniforms than any graphics driver takes. Ebitengine
// compiles any number, and allocates them all at the first draw.
const maxElements = 1 << 20

// findUniforms passes over what is not valid Kage, for the compiler to report.
func findUniforms(tree *ast.File) ([]Uniform, error) {
	var uniforms []Uniform
	known, elements := constants{}, int64(0)
	for _, d := range tree.Decls {
		decl, ok := d.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, s := range decl.Specs {
			spec, ok := s.(*ast.ValueSpec)
			if !ok {
				continue
			}
			for i, name := range spec.Names {
				if decl.Tok == token.CONST && i < len(spec.Values) {
					known[name.Name] = convert(known.value(spec.Values[i]), spec.Type)
				} else if decl.Tok == token.VAR {
					u, length := known.uniform(name.Name, spec.Type)
					if length > maxElements-elements {
						return nil, fmt.Errorf("the uniform %s has %d elements, which brings the shader over %d, more than a graphics driver takes", u.Name, length, maxElements)
					}
					uniforms, elements = append(uniforms, u), elements+max(length, 0)
				}
			}
		}
	}
	return uniforms, nil
}

type constants map[string]constant.Value

// uniform also returns the length of an array, or else 1.
func (known constants) uniform(name string, typ ast.Expr) (Uniform, int64) {
	u, length, sized := Uniform{Name: name, Size: -1}, int64(1), true
	if array, ok := typ.(*ast.ArrayType); ok {
		typ = array.Elt
		length, sized = constant.Int64Val(constant.ToInt(known.value(array.Len)))
	}
	if id, ok := typ.(*ast.Ident); ok {
		u.Type = id.Name
	}
	if !sized {
		return u, 1
	}
	u.Size = int(length) * typeSizes[u.Type]
	return u, length
}

// value evaluates arithmetic on constants, and gives an unknown value for anything else.
func (known constants) value(e ast.Expr) constant.Value {
	v := constant.MakeUnknown()
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind == token.INT || e.Kind == token.FLOAT {
			v = constant.MakeFromLiteral(e.Value, e.Kind, 0)
		}
	case *ast.Ident:
		if found, ok := known[e.Name]; ok {
			v = found
		}
	case *ast.ParenExpr:
		v = known.value(e.X)
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			v = convert(known.value(e.Args[0]), e.Fun)
		}
	case *ast.UnaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB {
			v = constant.UnaryOp(e.Op, known.value(e.X), 0)
		}
	case *ast.BinaryExpr:
		v = operate(known.value(e.X), e.Op, known.value(e.Y))
	}
	// Repeated squaring would fill memory with digits.
	if f, _ := constant.Float64Val(v); math.Abs(f) > math.MaxInt64 {
		return constant.MakeUnknown()
	}
	return v
}

func convert(v constant.Value, typ ast.Expr) constant.Value {
	switch id, _ := typ.(*ast.Ident); {
	case typ == nil:
		return v
	case id != nil && id.Name == "int":
		return constant.ToInt(v)
	case id != nil && id.Name == "float":
		return constant.ToFloat(v)
	}
	return constant.MakeUnknown()
}

func operate(x constant.Value, op token.Token, y constant.Value) constant.Value {
	integers := x.Kind() == constant.Int && y.Kind() == constant.Int
	switch op {
	case token.ADD, token.SUB, token.MUL:
		return constant.BinaryOp(x, op, y)
	case token.QUO:
		if integers {
			op = token.QUO_ASSIGN // truncates
		}
		if constant.Sign(y) != 0 {
			return constant.BinaryOp(x, op, y)
		}
	case token.REM, token.AND, token.OR, token.XOR, token.AND_NOT:
		if integers && (op != token.REM || constant.Sign(y) != 0) {
			return constant.BinaryOp(x, op, y)
		}
	case token.SHL, token.SHR:
		if n, ok := constant.Uint64Val(constant.ToInt(y)); ok && n < 64 {
			return constant.Shift(constant.ToInt(x), op, uint(n))
		}
	}
	return constant.MakeUnknown()
}
