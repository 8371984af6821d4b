package driver

import (
	"reflect"
	"unicode"
	"unicode/utf8"
)

// Offered is a function, a type or a method that a package declares.
type Offered struct {
	// Name is with any type arguments, unless it is a method's.
	Name string
	// Function is its value, Type a nil pointer to it, and Owner the name of a method's type.
	Function, Type interface{}
	Owner          string
	Parameters     []Parameter
	IsTested       bool
	// TakesNil is set for a method that compares its receiver with nil.
	TakesNil bool

	packagePath string
}

// Parameter is what reflection cannot tell of one.
type Parameter struct {
	Name   string
	IsRune bool
}

var (
	offers          []*Offered
	offeredPackages = map[string]bool{}
	// offeredMethods go by their package's path, their owner and their name.
	offeredMethods = map[[3]string]*Offered{}
)

// Offer adds what a package declares. Its path is as reflection gives it.
func Offer(path string, declared []*Offered) {
	offeredPackages[path] = true
	for _, it := range declared {
		it.packagePath = path
		if it.Owner == "" {
			offers = append(offers, it)
		} else {
			offeredMethods[[3]string{path, it.Owner, it.Name}] = it
		}
	}
}

// declarationOf finds a method of the type or of one that it embeds. It is nil for that of a library,
// such as the Unlock of a mutex.
func declarationOf(of reflect.Type, name string, depth int) *Offered {
	if of.Kind() == reflect.Ptr {
		of = of.Elem()
	}
	found := offeredMethods[[3]string{of.PkgPath(), plainName(of), name}]
	if of.Kind() != reflect.Struct || depth > maxDepth {
		return found
	}
	for index := 0; index < of.NumField() && found == nil; index++ {
		if field := of.Field(index); field.Anonymous {
			found = declarationOf(field.Type, name, depth+1)
		}
	}
	return found
}

func isPublic(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
