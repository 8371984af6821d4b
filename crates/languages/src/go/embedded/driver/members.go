package driver

import (
	"reflect"
	"strings"
)

// member is a method, a field, or a function that makes the object.
type member struct {
	name, role string
	// instance is the callee of a maker, with any type arguments.
	instance string
	// callee is how code calls it, if that may differ from its name.
	callee     string
	in, out    []reflect.Type
	names      []string
	isVariadic bool
	// isExpression is set for code from sneakpath.toml, whose results have no declared types.
	isExpression bool
	// call takes any further arguments as one slice.
	call func(object reflect.Value, arguments []reflect.Value) []reflect.Value
}

// class is the type under test.
type class struct {
	// of is a pointer to the type, unless that is an interface.
	of      reflect.Type
	members []*member
}

func (m *member) constructs() bool {
	return m.role == "constructor" || m.role == "factory"
}

// asked gives the types of the parameters that the driver does not fill itself.
func (m *member) asked() (types []reflect.Type) {
	for index, of := range m.in {
		if m.isVariadic && index == len(m.in)-1 || !isSupplied(of, m.constructs()) {
			types = append(types, of)
		}
	}
	return types
}

func (m *member) takes(count int) bool {
	asked := len(m.asked())
	return count == asked || m.isVariadic && count >= asked-1
}

// callable describes a function, without so many of its first parameters.
func callable(name, role string, of reflect.Type, skipped int) *member {
	made := &member{name: name, role: role, isVariadic: of.IsVariadic()}
	for index := skipped; index < of.NumIn(); index++ {
		made.in = append(made.in, of.In(index))
	}
	for index := 0; index < of.NumOut(); index++ {
		made.out = append(made.out, of.Out(index))
	}
	return made
}

func (m *member) apply(function reflect.Value, arguments []reflect.Value) []reflect.Value {
	if m.isVariadic {
		return function.CallSlice(arguments)
	}
	return function.Call(arguments)
}

// objectType gives the type that has all the methods of this one.
func objectType(of reflect.Type) reflect.Type {
	if of.Kind() == reflect.Ptr || of.Kind() == reflect.Interface {
		return of
	}
	return reflect.PtrTo(of)
}

// findClass lists the exported members, and the others that are in paths. A type that exports no
// method shows all, as is usual in package main.
func findClass(given *settings) *class {
	found := &class{}
	if target.Type != nil {
		found.of = objectType(reflect.TypeOf(target.Type).Elem())
	}
	for _, function := range target.Functions {
		if of := reflect.TypeOf(function.Value); function.Name == target.Maker && of.NumOut() > 0 {
			found.of = objectType(of.Out(0))
		}
	}
	if found.of == nil {
		refuse("`%s` returns no object", target.Maker)
	}
	all := found.membersOf(found.of)
	showsAll := true
	for _, it := range all {
		isUsual := it.name == "String" || it.name == "Lock" || it.name == "Unlock" || it.name == "TryLock"
		showsAll = showsAll && (it.role == "field" || !isExported(it.name) || isUsual)
	}
	for _, it := range all {
		isShown := showsAll || isExported(it.name) || it.role == "method" && given.needsExactly(it.name)
		if isShown && !(it.role == "field" && hasGetter(all, it.name, showsAll)) {
			found.members = append(found.members, it)
		}
	}
	found.addMakers()
	for _, path := range given.Paths {
		isCode := strings.ContainsAny(path, "([ +-*/!<>=&|")
		if it := found.follow(found.of, strings.Split(path, ".")); it != nil && !isCode && !found.has(path) {
			found.members = append(found.members, it)
		}
	}
	return found
}

func isExported(name string) bool {
	return startsWord(name) && name[0] != '_'
}

func hasGetter(members []*member, field string, showsAll bool) bool {
	for _, it := range members {
		prefix := strings.TrimSuffix(letters(it.name), letters(field))
		isGetter := prefix != letters(it.name) && (prefix == "" || prefix == "get" || prefix == "is")
		if isGetter && it.role == "method" && len(it.in) == 0 && (showsAll || isExported(it.name)) {
			return true
		}
	}
	return false
}

func (c *class) has(name string) bool {
	for _, it := range c.members {
		if it.name == name {
			return true
		}
	}
	return false
}

func (c *class) membersOf(owner reflect.Type) (members []*member) {
	for index := 0; index < owner.NumMethod(); index++ {
		if method := owner.Method(index); method.IsExported() {
			members = append(members, exportedMethod(owner, method))
		}
	}
	for _, function := range target.Unexported {
		if reflect.TypeOf(function.Value).In(0) == owner {
			members = append(members, withReceiver(function))
		}
	}
	if owner.Kind() == reflect.Ptr && owner.Elem().Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(owner.Elem()) {
			index := field.Index
			read := func(object reflect.Value, _ []reflect.Value) []reflect.Value {
				return []reflect.Value{fieldOf(object.Elem(), index...)}
			}
			members = append(members, &member{name: field.Name, role: "field", out: []reflect.Type{field.Type}, call: read})
		}
	}
	return members
}

func exportedMethod(owner reflect.Type, method reflect.Method) *member {
	receivers := 1
	if owner.Kind() == reflect.Interface {
		receivers = 0
	}
	made := callable(method.Name, "method", method.Type, receivers)
	made.call = func(object reflect.Value, arguments []reflect.Value) []reflect.Value {
		return made.apply(object.Method(method.Index), arguments)
	}
	return made
}

// withReceiver describes a function that takes the object first.
func withReceiver(function Function) *member {
	value := reflect.ValueOf(function.Value)
	made, receiver := callable(function.Name, "method", value.Type(), 1), value.Type().In(0)
	made.call = func(object reflect.Value, arguments []reflect.Value) []reflect.Value {
		if !object.Type().AssignableTo(receiver) {
			object = object.Elem()
		}
		return made.apply(value, append([]reflect.Value{object}, arguments...))
	}
	return made
}

// named also finds Discard for discard, so that one sneakpath.toml can serve several languages.
func (c *class) named(owner reflect.Type, name string) (found *member) {
	for _, it := range c.membersOf(owner) {
		if it.name == name {
			return it
		} else if found == nil && isExported(it.name) && letters(it.name) == letters(name) {
			found = it
		}
	}
	return found
}

// follow finds the member at a path such as clock.Advance, whose parts are fields or getters.
func (c *class) follow(owner reflect.Type, path []string) *member {
	first := c.named(owner, path[0])
	if first == nil {
		return nil
	} else if len(path) == 1 {
		first.name, first.callee = path[0], first.name
		return first
	} else if len(first.in) > 0 || len(first.out) == 0 {
		return nil
	}
	rest := c.follow(objectType(first.out[0]), path[1:])
	if rest == nil {
		return nil
	}
	whole, isPointer := *rest, objectType(first.out[0]) == first.out[0]
	whole.name, whole.callee = strings.Join(path, "."), first.signature()+"."+rest.callee
	whole.call = func(object reflect.Value, arguments []reflect.Value) []reflect.Value {
		part := first.call(object, nil)[0]
		if !isPointer {
			part = addressable(part).Addr()
		}
		return rest.call(part, arguments)
	}
	return &whole
}
