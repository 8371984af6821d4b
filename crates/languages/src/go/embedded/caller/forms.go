package driver

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// kind is how the values of a type are made and shown. The printer of tests knows the same names.
type kind string

const (
	boolKind     kind = "bool"
	intKind      kind = "int"
	durationKind kind = "duration"
	realKind     kind = "real"
	textKind     kind = "text"
	bytesKind    kind = "bytes"
	listKind     kind = "list"
	arrayKind    kind = "array"
	setKind      kind = "set"
	mapKind      kind = "map"
	recordKind   kind = "record"
	pointerKind  kind = "pointer"
	functionKind kind = "function"
	anyKind      kind = "any"
	objectKind   kind = "object"
)

// form is what the caller knows of a type.
type form struct {
	of   reflect.Type
	name string
	kind kind
	// key is also the member of a set, and item what a pointer leads to.
	key, item *form
	// fields are those of a record, in the order of the struct.
	fields []*form
	// isPlain is set if a literal can write each of its values.
	isPlain bool
	// members are its exported constants.
	members []*constant
}

var (
	forms = map[reflect.Type]*form{}
	// A type argument comes with the whole path of its package.
	qualifiedArgument = regexp.MustCompile(`([\w./~-]+)\.(\pL)`)
	anyType           = reflect.TypeOf((*interface{})(nil)).Elem()
)

func formOf(of reflect.Type) *form {
	if forms[of] == nil {
		// A type that holds itself meets this, and so is no plain data.
		made := &form{of: of, name: spelt(of), kind: objectKind}
		forms[of] = made
		made.classify()
	}
	return forms[of]
}

func (f *form) classify() {
	of := f.of
	hasMethods := reflect.PtrTo(of).NumMethod() > 0
	for _, it := range enums[of] {
		if isPublic(it.name) && (it.packagePath == of.PkgPath() || of.PkgPath() == "main") {
			f.members = append(f.members, it)
		}
	}
	// A number or a text stays a value in spite of methods, unless those may change it.
	isValue := isScalar(of) && (!hasPointerMethods(of) || len(f.members) > 0)
	if offeredPackages[of.PkgPath()] && hasMethods && !isValue && of.Kind() != reflect.Func {
		return
	}
	switch of.Kind() {
	case reflect.Slice, reflect.Array:
		f.item = formOf(of.Elem())
		f.kind, f.isPlain = listKind, f.item.isPlain
		if of.Kind() == reflect.Array {
			f.kind = arrayKind
		} else if of.Elem() == reflect.TypeOf(byte(0)) {
			f.kind = bytesKind
		}
	case reflect.Map:
		f.key, f.item = formOf(of.Key()), formOf(of.Elem())
		f.kind, f.isPlain = mapKind, f.key.isPlain && f.item.isPlain && f.key.kind != pointerKind
		if of.Elem() == reflect.TypeOf(struct{}{}) {
			f.kind = setKind
		}
	case reflect.Struct:
		if !hasMethods {
			f.classifyStruct()
		}
	case reflect.Ptr:
		if item := formOf(of.Elem()); item.kind == recordKind || item.isScalar() {
			f.kind, f.item, f.isPlain = pointerKind, item, item.kind == recordKind
		}
	case reflect.Func:
		f.kind = functionKind
	default:
		f.kind = simpleKind(of)
		f.isPlain = f.kind != objectKind
	}
}

func (f *form) classifyStruct() {
	var fields []*form
	for index := 0; index < f.of.NumField(); index++ {
		field := f.of.Field(index)
		if !field.IsExported() || !formOf(field.Type).isPlain {
			return
		}
		fields = append(fields, formOf(field.Type))
	}
	f.kind, f.fields, f.isPlain = recordKind, fields, true
}

func simpleKind(of reflect.Type) kind {
	switch {
	case of == durationType:
		return durationKind
	case isInteger(of):
		return intKind
	case of.Kind() == reflect.Bool:
		return boolKind
	case of.Kind() == reflect.Float32 || of.Kind() == reflect.Float64:
		return realKind
	case of.Kind() == reflect.String:
		return textKind
	case of.Kind() == reflect.Interface && of.NumMethod() == 0:
		return anyKind
	}
	return objectKind
}

func (f *form) isScalar() bool {
	return f.isPlain && isScalar(f.of)
}

func (f *form) mayBeNil() bool {
	switch f.of.Kind() {
	case reflect.Ptr, reflect.Interface, reflect.Func, reflect.Chan, reflect.Slice, reflect.Map:
		return true
	}
	return false
}

func hasPointerMethods(of reflect.Type) bool {
	return reflect.PtrTo(of).NumMethod() > of.NumMethod()
}

func isUnsigned(of reflect.Type) bool {
	return of.Kind() >= reflect.Uint && of.Kind() <= reflect.Uintptr
}

// qualified puts the path of a package between backquotes, since only the printer knows what a test
// will call it.
func qualified(path, name string) string {
	return "`" + path + "`" + name
}

// spelt gives a type as code. One that no test should write is in the package "?".
func spelt(of reflect.Type) string {
	switch {
	case of.PkgPath() != "":
		name := qualifiedArgument.ReplaceAllString(of.Name(), "`$1`$2")
		return qualified(of.PkgPath(), strings.NewReplacer(",", ", ", " {}", "{}").Replace(name))
	case of.Kind() == reflect.Uint8:
		return "byte"
	case of.Name() != "":
		return of.Name()
	case of == anyType:
		return "interface{}"
	case of.Kind() == reflect.Ptr:
		return "*" + spelt(of.Elem())
	case of.Kind() == reflect.Slice:
		return "[]" + spelt(of.Elem())
	case of.Kind() == reflect.Array:
		return "[" + strconv.Itoa(of.Len()) + "]" + spelt(of.Elem())
	case of.Kind() == reflect.Map:
		return "map[" + spelt(of.Key()) + "]" + spelt(of.Elem())
	case of == reflect.TypeOf(struct{}{}):
		return "struct{}"
	}
	return qualified("?", of.String())
}

func inputsOf(function reflect.Type) (inputs []*form) {
	for index := 0; index < function.NumIn(); index++ {
		inputs = append(inputs, formOf(function.In(index)))
	}
	return inputs
}

// resultsOf leaves out a last error. A lone pointer is what a constructor of errors gives.
func resultsOf(function reflect.Type) (results []*form, hasError bool) {
	count := function.NumOut()
	if count > 0 && isError(function.Out(count-1)) {
		hasError = count > 1 || function.Out(0).Kind() == reflect.Interface
	}
	if hasError {
		count--
	}
	for index := 0; index < count; index++ {
		results = append(results, formOf(function.Out(index)))
	}
	return results, hasError
}

func namesOf(all []*form) (names []string) {
	for _, it := range all {
		names = append(names, it.name)
	}
	return names
}

// note is what the printer needs to write its values.
func (f *form) note() object {
	note := object{
		{"kind", string(f.kind)},
		{"may_be_nil", f.mayBeNil()},
		{"is_interface", f.of.Kind() == reflect.Interface},
		{"has_pointer_methods", hasPointerMethods(f.of)},
		{"shown", standardTexts[f.of].code},
	}
	if f.key != nil {
		note = append(note, entry{"key", f.key.name})
	}
	if f.item != nil {
		note = append(note, entry{"item", f.item.name})
	}
	var fields object
	for index, field := range f.fields {
		fields = append(fields, entry{f.of.Field(index).Name, field.name})
	}
	note = append(note, entry{"fields", fields})
	if f.kind == functionKind {
		results, hasError := resultsOf(f.of)
		signature := object{{"inputs", namesOf(inputsOf(f.of))}, {"results", namesOf(results)}, {"has_error", hasError}}
		note = append(note, entry{"signature", signature})
	}
	return note
}
