// Package driver calls the user's code. The files of this folder are joined by those of the driver,
// which runs a type behind the adapter protocol, or by those of the caller, for code with no model.
// Generated code tells it what reflection cannot find.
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

// Package is what a package declares. Its variables are given by their addresses.
type Package struct {
	Path      string
	Constants []Named
	Variables []Named
	// IsOwn is set for the user's packages, whose variables start each test afresh.
	IsOwn bool
}

var packages []Package

// Declare adds a package whose constants, errors and variables the driver should know.
func Declare(declared Package) {
	packages = append(packages, declared)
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
