package driver

import (
	"reflect"
	"strings"
)

// An iterator that gives more is taken to be endless.
const maxYields = 1000

type usage string

const (
	asConstructor usage = "constructor"
	asFunction    usage = "function"
	asMethod      usage = "method"
	asGetter      usage = "getter"
	asSetter      usage = "setter"
)

// callable is one thing that a script can do.
type callable struct {
	name, words, owner string
	usage              usage
	// code is how a test writes it: $r is the receiver, $v its value if it is a pointer, $0 the first
	// argument, and $* all further ones.
	code     string
	receiver *class
	inputs   []input
	results  []*form
	// isLiteral is set for a struct's, whose arguments go by their names.
	hasError, isVariadic, isLiteral bool
	// bringsNil is set if it gives the code a nil by itself, such as a field that is left out.
	bringsNil bool
	// isSupplied is set for what the caller itself provides. A failure of that says nothing of the code.
	isTested, isSupplied bool
	// invoke gets a receiver that is a pointer, unless its class is an interface.
	invoke func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value
}

type input struct {
	Parameter
	form       *form
	isOptional bool
	// bounds narrow an integer.
	bounds []data
}

// The names that other languages give to the methods of Go's usual interfaces.
var usualWords = map[string]string{"Len": "length", "String": "text", "Equal": "equals"}

// signed makes a callable of a function's type, whose first so many parameters are no inputs.
func signed(of reflect.Type, skipped int, parameters []Parameter) *callable {
	made := &callable{isVariadic: of.IsVariadic()}
	made.results, made.hasError = resultsOf(of)
	for place, it := range inputsOf(of)[skipped:] {
		own := input{form: it, isOptional: made.isVariadic && skipped+place == of.NumIn()-1}
		if place < len(parameters) {
			own.Parameter = parameters[place]
		}
		if own.Name == "" || own.Name == "_" {
			own.Name = "argument"
		}
		made.inputs = append(made.inputs, own)
	}
	return made
}

func (c *callable) apply(function reflect.Value, arguments []reflect.Value) []reflect.Value {
	if c.isVariadic {
		return function.CallSlice(arguments)
	}
	return function.Call(arguments)
}

func ofFunction(name, code string, function reflect.Value, parameters []Parameter) *callable {
	made := signed(function.Type(), 0, parameters)
	made.name, made.code, made.usage = name, code, asFunction
	made.invoke = func(_ reflect.Value, arguments []reflect.Value) []reflect.Value {
		return made.apply(function, arguments)
	}
	return made.collecting()
}

// ofMethod takes a method of the interface, or of a pointer to another type.
func ofMethod(owner *class, method reflect.Method, parameters []Parameter) *callable {
	var made *callable
	if owner.of.Kind() == reflect.Interface {
		made = signed(method.Type, 0, parameters)
		made.invoke = func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
			return made.apply(receiver.Method(method.Index), arguments)
		}
	} else {
		made = signed(method.Type, 1, parameters)
		made.invoke = func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
			return made.apply(method.Func, append([]reflect.Value{receiver}, arguments...))
		}
	}
	made.name, made.words, made.code = method.Name, usualWords[method.Name], "$r."+method.Name+"($*)"
	made.owner, made.receiver, made.usage = owner.name, owner, asMethod
	if made.words != "" && len(made.inputs) == 0 && len(made.results) == 1 {
		made.usage = asGetter
	}
	return made.collecting()
}

// collecting makes a slice or a map of a result that is an iterator.
func (c *callable) collecting() *callable {
	if len(c.results) != 1 || c.hasError || c.results[0].of.PkgPath() != "iter" {
		return c
	}
	yield, invoke := c.results[0].of.In(0), c.invoke
	collection, helper := reflect.SliceOf(yield.In(0)), "slices"
	if yield.NumIn() == 2 {
		if !formOf(yield.In(0)).isScalar() {
			return c
		}
		collection, helper = reflect.MapOf(yield.In(0), yield.In(1)), "maps"
	}
	c.results[0], c.code = formOf(collection), qualified(helper, "Collect("+c.code+")")
	c.invoke = func(receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
		all, count := reflect.Zero(collection), 0
		if collection.Kind() == reflect.Map {
			all = reflect.MakeMap(collection)
		}
		collect := reflect.MakeFunc(yield, func(given []reflect.Value) []reflect.Value {
			if count++; count > maxYields {
				interrupt(misfit("the iterator does not end"))
			} else if len(given) == 2 {
				all.SetMapIndex(given[0], given[1])
			} else {
				all = reflect.Append(all, given[0])
			}
			return []reflect.Value{reflect.ValueOf(true)}
		})
		invoke(receiver, arguments)[0].Call([]reflect.Value{collect})
		return []reflect.Value{all}
	}
	return c
}

// gives is the class of its result, if a script can go on with that.
func (c *callable) gives() *class {
	if len(c.results) != 1 {
		return nil
	}
	return classOf(c.results[0])
}

// makesAfresh tells whether it gives an object of the class without needing one.
func (c *callable) makesAfresh(made *class) bool {
	for _, it := range c.inputs {
		if !it.isOptional && classOf(it.form) == made {
			return false
		}
	}
	return c.gives() == made && c.receiver != made
}

func (c *callable) title() string {
	return strings.TrimPrefix(c.owner+"."+c.name, ".")
}

// listing is its entry in the catalogue.
func (c *callable) listing() object {
	var inputs []data
	var types []string
	for _, it := range c.inputs {
		inputs = append(inputs, object{{"name", it.Name}, {"sort", c.sortOf(it)}, {"is_optional", it.isOptional}})
		types = append(types, it.form.name)
	}
	name := c.name
	if c.usage == asConstructor {
		name = "new"
	}
	listed := object{
		{"name", name},
		{"owner", c.owner},
		{"usage", string(c.usage)},
		{"inputs", inputs},
		{"returns", sortOfResults(c.results)},
		{"is_helper", !c.isTested},
		{"handle", object{
			{"name", c.name},
			{"code", c.code},
			{"signature", object{{"inputs", types}, {"results", namesOf(c.results)}, {"has_error", c.hasError}}},
			{"is_variadic", c.isVariadic},
			{"is_literal", c.isLiteral},
		}},
	}
	if c.words != "" {
		listed = append(listed, entry{"words", c.words})
	}
	return listed
}
