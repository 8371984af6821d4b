package driver

import (
	"reflect"
	"strings"
	"unsafe"
)

// addressable gives the value itself if it has an address, or else a copy that has one.
func addressable(value reflect.Value) reflect.Value {
	if value.CanAddr() {
		return value
	}
	return copyOf(value)
}

func copyOf(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}

// fieldOf gives a field of an addressable struct, which can be read and set even if it is unexported.
func fieldOf(owner reflect.Value, index ...int) reflect.Value {
	field := owner.FieldByIndex(index)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// bytesOf gives the memory of an addressable value.
func bytesOf(value reflect.Value) []byte {
	const largest = 1 << 30
	size := value.Type().Size()
	return (*[largest]byte)(unsafe.Pointer(value.UnsafeAddr()))[:size:size]
}

// isNil is also true of no value at all. A nil slice or map is an empty one, and not nil.
func isNil(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Ptr, reflect.Interface, reflect.Func, reflect.Chan:
		return value.IsNil()
	}
	return !value.IsValid()
}

// fieldNamed finds a field in any spelling of its name, or else by its name in JSON.
func fieldNamed(owner reflect.Type, name string) (index []int, isFound bool) {
	for _, field := range reflect.VisibleFields(owner) {
		if letters(field.Name) == letters(name) && (!isFound || field.IsExported()) {
			index, isFound = field.Index, true
		} else if !isFound && strings.Split(field.Tag.Get("json"), ",")[0] == name {
			index, isFound = field.Index, true
		}
	}
	return index, isFound
}
