package driver

import (
	"reflect"
	"strings"
)

// The packages whose interfaces are worth calling, beside the user's. The first is that of `error`.
var callablePackages = map[string]bool{"": true, "encoding": true, "flag": true, "fmt": true, "hash": true, "io": true, "sort": true}

// membersOf gives all that can be done with an object of the class.
func membersOf(owner *class) []*callable {
	members := methodsOf(owner)
	switch kind := owner.of.Kind(); {
	case kind == reflect.Struct && (owner.isOffered() || owner.of.Name() == ""):
		members = append(members, fieldsOf(owner)...)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		members = append(members, itemsOf(owner)...)
	}
	if inner := underlying(owner); inner != nil && inner.isPlain {
		content := func(receiver reflect.Value, _ []reflect.Value) reflect.Value {
			return receiver.Elem().Convert(inner.of)
		}
		members = append(members, supplied(owner, "content", inner.name+"($v)", inner, content))
	}
	return members
}

func methodsOf(owner *class) (methods []*callable) {
	holder, isOpen := reflect.PtrTo(owner.of), false
	if owner.of.Kind() == reflect.Interface {
		holder, isOpen = owner.of, owner.isOffered() || callablePackages[owner.of.PkgPath()]
	}
	for index := 0; index < holder.NumMethod(); index++ {
		method := holder.Method(index)
		if declared := declarationOf(owner.of, method.Name, 0); declared != nil {
			made := ofMethod(owner, method, declared.Parameters)
			made.isTested = declared.IsTested || owner.isTested && declared.Owner != plainName(owner.of)
			methods = append(methods, made)
			if declared.TakesNil && declared.Owner == plainName(owner.of) && isPublic(declared.Owner) {
				methods = append(methods, onNil(made))
			}
		} else if method.IsExported() && (isOpen || method.Name == "String" && !owner.isOffered()) {
			methods = append(methods, ofMethod(owner, method, nil))
		}
	}
	return methods
}

// onNil makes a function that calls the method on a nil pointer.
func onNil(method *callable) *callable {
	made, pointer := *method, reflect.PtrTo(method.receiver.of)
	made.name, made.words = "nil."+method.name, method.name+" of nil"
	made.usage, made.receiver, made.bringsNil = asFunction, nil, true
	made.code = strings.Replace(method.code, "$r", "("+spelt(pointer)+")(nil)", 1)
	made.invoke = func(_ reflect.Value, arguments []reflect.Value) []reflect.Value {
		return method.invoke(reflect.Zero(pointer), arguments)
	}
	return &made
}

// methodsOfValue gives those of a named number or text, as functions that take it first.
func methodsOfValue(of reflect.Type) (methods []*callable) {
	for index := 0; index < of.NumMethod(); index++ {
		method := of.Method(index)
		if declared := declarationOf(of, method.Name, 0); declared != nil {
			parameters := append([]Parameter{{Name: snakeCase(plainName(of))}}, declared.Parameters...)
			made := ofFunction(method.Name, "$0."+method.Name+"($*)", method.Func, parameters)
			made.owner, made.isTested = plainName(of), declared.IsTested
			methods = append(methods, made)
		}
	}
	return methods
}

// openFields leaves out what is embedded from a library, such as a mutex.
func openFields(of reflect.Type) (fields []reflect.StructField) {
	for index := 0; index < of.NumField(); index++ {
		field := of.Field(index)
		isForeign := field.Anonymous && !offeredPackages[field.Type.PkgPath()] || field.Type.PkgPath() == "sync"
		if field.IsExported() && !isForeign {
			fields = append(fields, field)
		}
	}
	return fields
}

func fieldsOf(owner *class) (members []*callable) {
	for _, field := range openFields(owner.of) {
		index, value := field.Index[0], formOf(field.Type)
		get := func(receiver reflect.Value, _ []reflect.Value) reflect.Value { return receiver.Elem().Field(index) }
		getter := supplied(owner, field.Name, "$r."+field.Name, value, get)
		getter.isTested = owner.isTested
		setter := *getter
		setter.usage, setter.code, setter.results = asSetter, getter.code+" = $0", nil
		setter.inputs = []input{{Parameter: Parameter{Name: snakeCase(field.Name)}, form: value}}
		setter.invoke = func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
			receiver.Elem().Field(index).Set(arguments[0])
			return nil
		}
		members = append(members, getter, &setter)
	}
	return members
}

// itemsOf lets a test look into a collection of objects.
func itemsOf(owner *class) []*callable {
	of, whole := owner.of, formOf(reflect.TypeOf(0))
	length := supplied(owner, "len", "len($v)", whole, func(receiver reflect.Value, _ []reflect.Value) reflect.Value {
		return reflect.ValueOf(receiver.Elem().Len())
	})
	item := supplied(owner, "item", "$v[$0]", formOf(of.Elem()), func(receiver reflect.Value, at []reflect.Value) reflect.Value {
		if of.Kind() != reflect.Map {
			return receiver.Elem().Index(int(at[0].Int()))
		} else if found := receiver.Elem().MapIndex(at[0]); found.IsValid() {
			return found
		}
		return reflect.Zero(of.Elem())
	})
	length.words, item.words, item.usage = "length", "get item", asMethod
	item.inputs = []input{{Parameter: Parameter{Name: "index"}, form: whole, bounds: []data{int64(0), int64(3)}}}
	if of.Kind() == reflect.Map {
		item.inputs = []input{{Parameter: Parameter{Name: "key"}, form: formOf(of.Key())}}
	}
	return []*callable{length, item}
}

// supplied makes a getter that runs none of the user's code.
func supplied(owner *class, name, code string, result *form, get func(reflect.Value, []reflect.Value) reflect.Value) *callable {
	return &callable{
		name: name, code: code, owner: owner.name, receiver: owner, usage: asGetter, results: []*form{result}, isSupplied: true,
		invoke: func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
			return []reflect.Value{get(receiver, arguments)}
		},
	}
}

// underlying is the type that a class of the user's only renames, if it is no struct.
func underlying(owner *class) *form {
	switch of := owner.of; {
	case !owner.isOffered():
	case of.Kind() == reflect.Slice:
		return formOf(reflect.SliceOf(of.Elem()))
	case of.Kind() == reflect.Array:
		return formOf(reflect.ArrayOf(of.Len(), of.Elem()))
	case of.Kind() == reflect.Map:
		return formOf(reflect.MapOf(of.Key(), of.Elem()))
	case of.Kind() == reflect.Func:
		var inputs, results []reflect.Type
		for _, it := range inputsOf(of) {
			inputs = append(inputs, it.of)
		}
		for index := 0; index < of.NumOut(); index++ {
			results = append(results, of.Out(index))
		}
		return formOf(reflect.FuncOf(inputs, results, of.IsVariadic()))
	default:
		for _, it := range predeclared {
			if reflect.TypeOf(it).Kind() == of.Kind() {
				return formOf(reflect.TypeOf(it))
			}
		}
	}
	return nil
}

// literalOf makes an object with no constructor: a struct from its exported fields, and another type
// by a conversion.
func literalOf(owner *class) *callable {
	of := owner.of
	made := &callable{
		name: plainName(of), owner: owner.name, usage: asConstructor,
		results: []*form{formOf(of)}, isTested: owner.isTested, isSupplied: true,
	}
	if inner := underlying(owner); inner != nil {
		made.code, made.inputs = spelt(of)+"($0)", []input{{Parameter: Parameter{Name: "content"}, form: inner}}
		made.invoke = func(_ reflect.Value, arguments []reflect.Value) []reflect.Value {
			return []reflect.Value{arguments[0].Convert(of)}
		}
		return made
	} else if of.Kind() != reflect.Struct {
		return nil
	}
	made.code, made.isLiteral, made.bringsNil = spelt(of)+"{$*}", true, true
	if hasPointerMethods(of) {
		made.code, made.results[0] = "&"+made.code, formOf(reflect.PtrTo(of))
	}
	for _, field := range openFields(of) {
		made.inputs = append(made.inputs, input{Parameter: Parameter{Name: field.Name}, form: formOf(field.Type), isOptional: true})
	}
	made.invoke = func(_ reflect.Value, arguments []reflect.Value) []reflect.Value {
		value := reflect.New(of).Elem()
		for place, it := range made.inputs {
			value.FieldByName(it.Name).Set(arguments[place])
		}
		if strings.HasPrefix(made.code, "&") {
			value = value.Addr()
		}
		return []reflect.Value{value}
	}
	return made
}
