package driver

import (
	"fmt"
	"reflect"
	"strings"
)

// describe gives the fields of a Class, in `binding.rs`.
func (c *class) describe() object {
	members := make([]data, len(c.members))
	for position, it := range c.members {
		members[position] = it.describe(position)
	}
	return object{{"class", target.Name}, {"members", members}}
}

func (m *member) describe(position int) object {
	parameters, further := []data{}, ""
	for index, asked := 0, m.asked(); index < len(asked); index++ {
		if of := asked[index]; m.isVariadic && index == len(asked)-1 {
			further = of.Elem().String()
		} else {
			parameters = append(parameters, object{{"kind", kindOf(of)}, {"type_name", of.String()}})
		}
	}
	supplied := []string{}
	for _, of := range m.in {
		if isSupplied(of, m.constructs()) {
			supplied = append(supplied, of.String())
		}
	}
	// All but the position is for exported tests: see Handle, in `export/handle.rs`.
	handle := object{
		{"position", int64(position)},
		{"callee", m.callee},
		{"instance", m.instance},
		{"further", further},
		{"supplied", supplied},
		{"results", typeNames(m.out)},
		{"is_fallible", len(m.out) > 0 && isError(m.out[len(m.out)-1])},
		{"package_name", target.PackageName},
		{"package_path", target.PackagePath},
		{"errors", listedSentinels()},
		{"constants", constantsIn(append(m.asked(), m.out...))},
	}
	return object{
		{"name", m.name},
		{"role", m.role},
		{"parameters", parameters},
		{"is_variadic", m.isVariadic},
		{"returns", strings.Join(typeNames(m.out), ", ")},
		{"signature", m.signature()},
		{"handle", handle},
	}
}

func (m *member) signature() string {
	name, parameters := m.name, typeNames(m.in)
	if m.role == "field" {
		return name
	} else if m.callee != "" {
		name = m.callee
	}
	if last := len(parameters) - 1; m.isVariadic {
		parameters[last] = "..." + m.in[last].Elem().String()
	}
	for index, own := range m.names {
		parameters[index] = strings.TrimSpace(own + " " + parameters[index])
	}
	return name + "(" + strings.Join(parameters, ", ") + ")"
}

func typeNames(types []reflect.Type) []string {
	names := make([]string, len(types))
	for index, of := range types {
		names[index] = of.String()
	}
	return names
}

// kindOf says "any" for a type that takes several kinds. Its conversion then has the last word.
func kindOf(of reflect.Type) string {
	switch kind := of.Kind(); {
	case enums[of] != nil || kind == reflect.Int32 || kind == reflect.Uint8:
		return "any"
	case kind == reflect.Bool:
		return "bool"
	case isInteger(of):
		return "int"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "real"
	case kind == reflect.String:
		return "text"
	case kind == reflect.Slice && of.Elem().Kind() != reflect.Uint8:
		return "collection"
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return "other"
	}
	return "any"
}

func listedSentinels() []data {
	listed := []data{}
	for _, it := range sentinels {
		isOwn := it.packagePath == target.PackagePath
		listed = append(listed, object{{"name", it.name}, {"is_own", isOwn}, {"message", fmt.Sprint(it.value)}})
	}
	return listed
}

// typesIn lists the types, and what they hold, down to the enumerations.
func typesIn(types []reflect.Type) (all []reflect.Type) {
	for isListed := map[reflect.Type]bool{}; len(types) > 0; types = types[1:] {
		of := types[0]
		if isListed[of] {
			continue
		}
		isListed[of], all = true, append(all, of)
		switch of.Kind() {
		case reflect.Map:
			types = append(types, of.Key(), of.Elem())
		case reflect.Ptr, reflect.Slice, reflect.Array, reflect.Chan:
			types = append(types, of.Elem())
		case reflect.Struct:
			for index := 0; index < of.NumField() && of.PkgPath() == target.PackagePath; index++ {
				types = append(types, of.Field(index).Type)
			}
		}
	}
	return all
}

// constantsIn lists the constants of the types, and of what they hold.
func constantsIn(types []reflect.Type) []data {
	constants := []data{}
	for _, of := range typesIn(types) {
		for _, it := range enums[of] {
			text, _ := memberName(it.value, nil)
			format := "%d"
			if of.Kind() == reflect.String {
				format = "%#v"
			}
			constants = append(constants, object{
				{"type_name", of.String()},
				{"name", it.name},
				{"literal", fmt.Sprintf(format, it.value.Interface())},
				{"spellings", append([]string{text}, it.spellings...)},
			})
		}
	}
	return constants
}
