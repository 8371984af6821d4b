package driver

import (
	"encoding/json"
	"reflect"
	"strings"
)

// addMakers lists each function that makes the type by its own name, and the constructors also as new.
func (c *class) addMakers() {
	var factories, usual, others []*member
	for _, function := range target.Functions {
		value := reflect.ValueOf(function.Value)
		if !c.isMadeBy(value.Type()) {
			continue
		}
		factory := callable(function.Name, "factory", value.Type(), 0)
		factory.callee, factory.instance, factory.names = function.Name, function.Code, function.Parameters
		factory.call = func(_ reflect.Value, arguments []reflect.Value) []reflect.Value {
			return factory.apply(value, arguments)
		}
		factories = append(factories, factory)
		constructor := *factory
		constructor.name, constructor.role = "new", "constructor"
		switch name, own := letters(function.Name), letters(plainName(c.of)); {
		case target.Maker != "" && function.Name != target.Maker:
		case target.Maker != "" || name == "new"+own || name == "make"+own:
			usual = append([]*member{&constructor}, usual...)
		case name == "new":
			usual = append(usual, &constructor)
		case strings.HasPrefix(name, "new") || name == "open" || name == "constructor":
			others = append(others, &constructor)
		}
	}
	// Of several such as NewFast and NewSafe, the user has to name one.
	if len(usual) == 0 && len(others) == 1 {
		usual = others
	} else if len(usual) == 0 && len(others) == 0 && c.of.Kind() == reflect.Ptr {
		usual = c.literals()
	}
	c.members = append(append(c.members, usual...), factories...)
}

func (c *class) isMadeBy(function reflect.Type) bool {
	if function.NumOut() == 0 {
		return false
	}
	made := function.Out(0)
	return objectType(made) == c.of ||
		made.Kind() == reflect.Interface && made.NumMethod() > 0 && made != errorType && c.of.Implements(made) ||
		c.of.Kind() == reflect.Interface && made.Implements(c.of)
}

// literals make a type that has no constructor: as its zero value, or from its fields or items.
func (c *class) literals() []*member {
	of := c.of.Elem()
	zero := func(reflect.Value, []reflect.Value) []reflect.Value {
		made := reflect.New(of)
		if of.Kind() == reflect.Map {
			made.Elem().Set(reflect.MakeMap(of))
		}
		return []reflect.Value{made}
	}
	given := func(_ reflect.Value, arguments []reflect.Value) []reflect.Value { return arguments }
	return []*member{
		{name: "new", role: "constructor", out: []reflect.Type{c.of}, call: zero},
		{name: "new", role: "constructor", in: []reflect.Type{of}, out: []reflect.Type{of}, call: given},
	}
}

// constructor gives the one that takes the settings' arguments, and those in its order. It may be nil.
func (c *class) constructor(given *settings) (*member, []interface{}) {
	if target.Construct != nil {
		return constructorOfExpression(), nil
	}
	for _, it := range c.members {
		if it.role != "constructor" {
			continue
		} else if len(given.Keywords) == 0 && it.takes(len(given.Arguments)) {
			return it, given.Arguments
		} else if values := it.inOrder(given.Keywords); values != nil {
			return it, values
		}
	}
	return nil, nil
}

// inOrder matches keywords to the names of the parameters, or else to the fields of the only one.
func (m *member) inOrder(keywords map[string]interface{}) (values []interface{}) {
	for index, name := range m.names {
		for keyword, value := range keywords {
			if letters(keyword) == letters(name) && !isSupplied(m.in[index], true) {
				values = append(values, value)
			}
		}
	}
	switch {
	case len(keywords) == 0:
		return nil
	case len(values) == len(keywords) && m.takes(len(values)):
		return values
	case len(m.asked()) > 0 && m.takes(1) && !isScalar(m.asked()[0]):
		return []interface{}{keywords}
	}
	return nil
}

// collector gives a function that makes the type from a collection, or nil.
func (c *class) collector() *member {
	for _, it := range c.members {
		if asked := it.asked(); it.constructs() && len(asked) == 1 && asked[0].Kind() == reflect.Slice {
			return it
		}
	}
	return nil
}

func (c *class) refuseArguments(given *settings) {
	shown, _ := json.Marshal(given.Arguments)
	if len(given.Keywords) > 0 {
		shown, _ = json.Marshal(given.Keywords)
	}
	var factories []string
	for _, it := range c.members {
		if it.role == "constructor" && it.callee != "" {
			refuse("`%s` cannot take the arguments %s; give its own as `arguments` in sneakpath.toml",
				it.signature(), shown)
		} else if it.role == "factory" {
			factories = append(factories, it.name)
		}
	}
	if len(factories) > 0 {
		refuse("`%s` has no constructor that takes the arguments %s; name a function in its place: %s",
			target.Name, shown, strings.Join(factories, ", "))
	}
	refuse("no function makes a `%s` from the arguments %s; name one in its place", target.Name, shown)
}

// adopt gives what a maker has returned, as the type under test.
func (c *class) adopt(made reflect.Value, maker *member) reflect.Value {
	if made.Kind() == reflect.Interface {
		made = made.Elem()
	}
	switch {
	case isNil(made):
		panic(maker.callee + " returned nil")
	case made.Type().AssignableTo(c.of):
		return made.Convert(c.of)
	case reflect.PtrTo(made.Type()) != c.of:
		refuse("`%s` made a `%s`, and no `%s`", maker.callee, made.Type(), target.Name)
	}
	return copyOf(made).Addr()
}
