package driver

import (
	"reflect"
)

// Past these limits an object's state is cut off.
const maxInspectedDepth, maxInspectedParts = 8, 200

// inspection shows the fields of an object, private ones too, and runs none of its code.
type inspection struct {
	parts int
	seen  map[place]bool
}

func inspect(value reflect.Value) data {
	return (&inspection{seen: map[place]bool{}}).show(value, 0)
}

func (i *inspection) show(value reflect.Value, depth int) data {
	if i.parts++; i.parts > maxInspectedParts || depth > maxInspectedDepth || isNil(value) {
		return nil
	}
	var parts []data
	switch of := value.Type(); of.Kind() {
	case reflect.String:
		if value.Len() > maxLetters {
			return int64(value.Len())
		}
		return value.String()
	case reflect.Interface:
		return i.show(value.Elem(), depth)
	case reflect.Ptr:
		at := place{value.Pointer(), of, 0}
		if i.seen[at] || isShared(of.Elem()) {
			return true
		}
		i.seen[at] = true
		return i.show(value.Elem(), depth)
	case reflect.Struct:
		for index := 0; index < of.NumField() && of.PkgPath() != "sync"; index++ {
			parts = append(parts, []data{of.Field(index).Name, i.show(value.Field(index), depth+1)})
		}
		return object{{"record", parts}}
	case reflect.Slice, reflect.Array:
		for index := 0; index < value.Len() && index < maxParts; index++ {
			parts = append(parts, i.show(value.Index(index), depth+1))
		}
		return parts
	case reflect.Map:
		return i.showMap(value, depth)
	case reflect.Chan:
		return int64(value.Len())
	case reflect.Func, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return true
	}
	return scalarDatum(value)
}

// showMap goes in the order of the keys, so that each run meets shared parts and the limit alike.
func (i *inspection) showMap(value reflect.Value, depth int) data {
	if value.Len() > maxParts {
		return int64(value.Len())
	}
	var keys []data
	values := map[data]reflect.Value{}
	for entries := value.MapRange(); entries.Next(); {
		key := encoded((&inspection{seen: map[place]bool{}}).show(entries.Key(), maxInspectedDepth-1))
		keys, values[key] = append(keys, key), entries.Value()
	}
	for index, key := range sorted(keys) {
		keys[index] = []data{key, i.show(values[key], depth+1)}
	}
	return object{{"map", keys}}
}
