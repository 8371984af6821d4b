package driver

import (
	"reflect"
	"strconv"
	"strings"
)

// class is a type whose values are no plain data. A value and a pointer to it have the same class.
// An object's class is its declared type, since a test can call only the methods of that.
type class struct {
	of   reflect.Type
	name string
	// isTested is set if its declaration is, and isMade if some callable can give one.
	isTested, isMade bool
}

var (
	classes       []*class
	classesByType = map[reflect.Type]*class{}
	classNames    = map[string]bool{}
)

// classOf is nil for plain data.
func classOf(f *form) *class {
	if f.isPlain || f.kind == pointerKind {
		return nil
	}
	of := f.of
	if of.Kind() == reflect.Ptr && of.Elem().Name() != "" && of.Elem().Kind() != reflect.Interface {
		of = of.Elem()
	}
	if classesByType[of] == nil {
		stem := shortName(of)
		name := stem
		for number := 2; classNames[name]; number++ {
			name = stem + strconv.Itoa(number)
		}
		classesByType[of], classNames[name] = &class{of: of, name: name}, true
		classes = append(classes, classesByType[of])
	}
	return classesByType[of]
}

func shortName(of reflect.Type) string {
	switch {
	case offeredPackages[of.PkgPath()] || strings.EqualFold(of.PkgPath(), of.Name()) && of.Name() != "":
		return plainName(of)
	case of.Name() != "":
		return strings.SplitN(of.String(), "[", 2)[0]
	case of.Kind() == reflect.Ptr:
		return shortName(of.Elem())
	case of.Kind() == reflect.Slice || of.Kind() == reflect.Array:
		return shortName(of.Elem()) + "List"
	case of.Kind() == reflect.Map:
		return shortName(of.Elem()) + "Map"
	}
	return of.Kind().String()
}

func (c *class) isOffered() bool {
	return offeredPackages[c.of.PkgPath()]
}

// classesFor gives those that can be made, and passed as this type.
func classesFor(f *form) (fitting []*class) {
	for _, it := range classes {
		if it.isMade && (it.of.AssignableTo(f.of) || reflect.PtrTo(it.of).AssignableTo(f.of)) {
			fitting = append(fitting, it)
		}
	}
	return fitting
}

// passed gives a variable as an argument, with the & or * that the printer will write.
func passed(held reflect.Value, as reflect.Type) (value reflect.Value, fits bool) {
	of := held.Type()
	needsMethods := as.Kind() == reflect.Interface && as.NumMethod() > 0
	switch {
	case as == reflect.PtrTo(of) || needsMethods && hasPointerMethods(of):
		held = held.Addr()
	case of == reflect.PtrTo(as) && !held.IsNil():
		held = held.Elem()
	}
	return held, held.Type().AssignableTo(as)
}
