// Package driver runs a type behind the adapter protocol. Generated code tells it what reflection
// cannot find, through Declare and Aim, and then calls Serve.
//
// It is compiled as a part of the user's module, whose go.mod may ask for a Go without generics.
package driver

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
)

// Named is something that a package declares.
type Named struct {
	Name  string
	Value interface{}
}

// Function is a function or a method expression, with the names of its parameters.
type Function struct {
	Name       string
	Value      interface{}
	Parameters []string
	// Code is its name with any type arguments.
	Code string
}

// Package is what a package declares. Its variables are given by their addresses.
type Package struct {
	Path      string
	Constants []Named
	Variables []Named
	// IsOwn is set for the user's packages, whose variables start each test afresh.
	IsOwn bool
}

// Target is the type under test.
type Target struct {
	// Type is a nil pointer to it, unless Maker names the function that makes it.
	Type  interface{}
	Maker string
	// Name is as code in its package writes it, with any type arguments.
	Name, PackageName, PackagePath string
	// Functions are those that may make one.
	Functions []Function
	// Unexported are the methods that reflection does not see.
	Unexported []Function
	// Expressions go by the model's names. Each takes the object, an Emit and the input's arguments,
	// and gives Values. Construct takes only an Emit.
	Expressions []Function
	Construct   interface{}
	// HasServer is set where a server runs beside it, so that time must really pass.
	HasServer bool
	// Isolation is "always", "never", or empty for where the variables cannot be restored.
	Isolation string
	// BeforeTest tells the runtime of mutation that a test starts.
	BeforeTest func()
}

var (
	packages []Package
	target   Target
)

// Declare adds a package whose constants, errors and variables the driver should know.
func Declare(declared Package) {
	packages = append(packages, declared)
}

// Aim sets the type under test.
func Aim(aimed Target) {
	target = aimed
}

// refusal is a panic that says why the type cannot be tested, which says nothing about any test.
type refusal string

func refuse(format string, arguments ...interface{}) {
	panic(refusal(fmt.Sprintf(format, arguments...)))
}

// letters is what insert_card and InsertCard share.
func letters(name string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsLetter(letter) || unicode.IsNumber(letter) {
			return unicode.ToLower(letter)
		}
		return -1
	}, name)
}

func snakeCase(name string) string {
	var text strings.Builder
	followsSmall := false
	for _, letter := range name {
		if followsSmall && unicode.IsUpper(letter) {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(letter))
		followsSmall = unicode.IsLower(letter) || unicode.IsDigit(letter)
	}
	return text.String()
}

// plainName is Cache for *lru.Cache[int,int].
func plainName(of reflect.Type) string {
	if of.Kind() == reflect.Ptr {
		of = of.Elem()
	}
	return strings.SplitN(of.Name(), "[", 2)[0]
}
