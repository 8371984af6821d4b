package driver

import (
	"math"
	"reflect"
	"time"
)

// sortOf gives the values to try for an input, or nil if there are none.
func (c *callable) sortOf(it input) data {
	sort := sortOfForm(it.form, 0)
	switch {
	case it.bounds != nil:
		return object{{"int", it.bounds}}
	case it.IsRune && it.form.kind == intKind:
		return "letter"
	case sort == nil && it.isOptional && c.isVariadic:
		return object{{"among", []data{[]data{}}}}
	case sort == nil && it.form.mayBeNil() && c.usage == asConstructor && !c.isSupplied:
		// It may be a logger or the like, and without a constructor no method is called.
		return "null"
	case sort != nil && it.form.mayBeNil() && !c.isSupplied && it.form.isReference():
		return oneOf(sort, "null")
	}
	return sort
}

func (f *form) isReference() bool {
	return f.kind == objectKind || f.kind == pointerKind || f.kind == functionKind
}

func oneOf(sorts ...data) data {
	return object{{"one_of", sorts}}
}

// sortOfForm is nil if no value of it can be made.
func sortOfForm(f *form, depth int) data {
	if depth > maxDepth {
		return nil
	}
	inner := func(name string, parts ...*form) data {
		var sorts []data
		for _, part := range parts {
			sort := sortOfForm(part, depth+1)
			if sort == nil {
				return nil
			}
			sorts = append(sorts, sort)
		}
		if name == "map" || name == "tuple" {
			return object{{name, sorts}}
		}
		return object{{name, sorts[0]}}
	}
	switch f.kind {
	case intKind:
		return withMembers(f, rangeOf(f.of))
	case durationKind:
		const most = int64(math.MaxInt64 / time.Millisecond)
		return object{{"int", []data{-most, most}}}
	case textKind:
		return withMembers(f, "text")
	case listKind:
		return inner("list", f.item)
	case arrayKind:
		if f.of.Len() > maxParts {
			return nil
		}
		items := make([]*form, f.of.Len())
		for index := range items {
			items[index] = f.item
		}
		return inner("tuple", items...)
	case setKind:
		return inner("set", f.key)
	case mapKind:
		return inner("map", f.key, f.item)
	case recordKind:
		return sortOfRecord(f, depth)
	case pointerKind:
		if !f.isPlain {
			return nil
		}
		return sortOfForm(f.item, depth)
	case functionKind:
		// A function that the code itself gives is an option or the like, and none of ours would do.
		if sort := sortOfObjects(f); sort != nil && f.of.Name() != "" {
			return sort
		}
		switch results, _ := resultsOf(f.of); {
		case f.of.IsVariadic() || len(results) > 1:
			return nil
		case len(results) == 0:
			return object{{"callback", "void"}}
		case canEcho(f.of) && results[0].isScalar():
			// The search lets only a callback echo whose result may be anything.
			return oneOf(inner("callback", results[0]), object{{"callback", "any"}})
		default:
			return inner("callback", results[0])
		}
	case objectKind:
		return sortOfObjects(f)
	}
	return string(f.kind)
}

func rangeOf(of reflect.Type) data {
	most := int64(math.MaxInt64 >> uint(64-of.Bits()))
	if !isUnsigned(of) {
		return object{{"int", []data{-most - 1, most}}}
	} else if of.Bits() < 64 {
		most = 2*most + 1
	}
	return object{{"int", []data{int64(0), most}}}
}

// withMembers keeps the other values too, since constants may be flags or units.
func withMembers(f *form, others data) data {
	if len(f.members) == 0 {
		return others
	}
	var members []data
	for _, it := range f.members {
		members = append(members, memberDatum(f, it))
	}
	return oneOf(object{{"among", members}}, others)
}

func sortOfRecord(f *form, depth int) data {
	var fields []data
	for index, field := range f.fields {
		if sort := sortOfForm(field, depth+1); sort != nil {
			fields = append(fields, object{{"name", f.of.Field(index).Name}, {"sort", sort}, {"is_optional", true}})
		}
	}
	return object{{"record", fields}}
}

func sortOfObjects(f *form) data {
	var names []string
	for _, it := range classesFor(f) {
		names = append(names, it.name)
	}
	if names == nil {
		return nil
	}
	return object{{"object", names}}
}

func sortOfResults(results []*form) data {
	var sorts []data
	for _, it := range results {
		sort := sortOfForm(it, 0)
		if own := classOf(it); own != nil {
			sort = object{{"object", []string{own.name}}}
		} else if sort == nil {
			sort = "any"
		}
		sorts = append(sorts, sort)
	}
	switch len(sorts) {
	case 0:
		return "void"
	case 1:
		return sorts[0]
	}
	return object{{"tuple", sorts}}
}
