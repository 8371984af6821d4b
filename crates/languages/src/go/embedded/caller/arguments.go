package driver

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// What a callback that fails says. The printer of tests writes the same.
const callbackFailure = "callback failed"

// untagged splits a datum such as {"set":[1]}. Another has no tag.
func untagged(datum interface{}) (tag string, content interface{}) {
	if tagged, isTagged := datum.(map[string]interface{}); isTagged {
		for tag, content = range tagged {
			return tag, content
		}
	}
	return "", datum
}

func wholeOf(datum interface{}) (int64, bool) {
	number, _ := datum.(json.Number)
	whole, err := strconv.ParseInt(string(number), 10, 64)
	return whole, err == nil
}

// argument makes a value of the form, and ends the script if the datum is none.
func (r *run) argument(datum interface{}, f *form) reflect.Value {
	made := reflect.New(f.of).Elem()
	if !r.set(made, datum, f) {
		interrupt(misfit("an argument is no " + f.of.String()))
	}
	return made
}

func (r *run) set(made reflect.Value, datum interface{}, f *form) bool {
	tag, content := untagged(datum)
	items, isList := content.([]interface{})
	switch {
	case tag == "omitted":
		return true
	case tag == "typed":
		return f.kind != anyKind && r.set(made, items[1], f)
	case tag == "earlier":
		held := r.heldAt(content)
		if !held.IsValid() {
			return false
		}
		value, fits := passed(held, f.of)
		if fits {
			made.Set(value)
			r.hasNil, r.hasUntyped = r.hasNil || isNil(value), r.hasUntyped || f.kind == anyKind
		}
		return fits
	case datum == nil:
		r.hasNil, r.hasUntyped = true, r.hasUntyped || f.kind == anyKind
		return f.mayBeNil()
	case tag == "member":
		for _, it := range f.members {
			if it.name == items[1] {
				made.Set(it.value)
				return true
			}
		}
		return false
	}
	switch f.kind {
	case anyKind:
		natural := naturalForm(tag, content)
		if r.hasUntyped = true; natural != nil {
			made.Set(r.argument(datum, natural))
		}
		return natural != nil
	case pointerKind:
		made.Set(r.argument(datum, f.item).Addr())
		return f.isPlain
	case functionKind:
		return tag == "callback" && r.setCallback(made, content)
	case recordKind:
		return tag == "record" && r.setFields(made, items, f)
	case setKind, mapKind:
		return tag == string(f.kind) && r.setEntries(made, items, f)
	case bytesKind, listKind, arrayKind:
		return isList && (tag == "" || tag == "tuple" || tag == "bytes") && r.setItems(made, items, f)
	}
	return setScalar(made, tag, content, f)
}

// naturalForm is the type that a datum gets where any will do.
func naturalForm(tag string, content interface{}) *form {
	sample := content
	number, isNumber := content.(json.Number)
	switch {
	case tag == "real" || isNumber && strings.ContainsAny(string(number), ".eE"):
		sample = 0.0
	case isNumber && tag == "":
		sample = 0
	case tag == "bytes":
		sample = []byte(nil)
	case tag == "map":
		sample = map[string]interface{}(nil)
	case tag != "":
		return nil
	}
	return formOf(reflect.TypeOf(sample))
}

func setScalar(made reflect.Value, tag string, content interface{}, f *form) bool {
	text, isText := content.(string)
	whole, isWhole := wholeOf(content)
	if isText && tag == "" && f.of.Kind() == reflect.Int32 && utf8.RuneCountInString(text) == 1 {
		whole, isWhole = int64([]rune(text)[0]), true
	}
	switch f.kind {
	case boolKind:
		truth, isTruth := content.(bool)
		made.SetBool(truth)
		return isTruth
	case textKind:
		made.SetString(text)
		return isText && tag == ""
	case durationKind:
		made.SetInt(whole * int64(time.Millisecond))
		return isWhole && made.Int()/int64(time.Millisecond) == whole
	case intKind:
		if isUnsigned(f.of) {
			made.SetUint(uint64(whole))
			return isWhole && whole >= 0 && !made.OverflowUint(uint64(whole))
		}
		made.SetInt(whole)
		return isWhole && !made.OverflowInt(whole)
	case realKind:
		if number, _ := content.(json.Number); tag != "real" {
			text = string(number)
		}
		real, err := strconv.ParseFloat(text, f.of.Bits())
		made.SetFloat(real)
		return err == nil
	}
	return false
}

func (r *run) setItems(made reflect.Value, items []interface{}, f *form) bool {
	if f.kind != arrayKind {
		made.Set(reflect.MakeSlice(f.of, len(items), len(items)))
	}
	fits := made.Len() == len(items)
	for index := 0; index < len(items) && fits; index++ {
		fits = r.set(made.Index(index), items[index], f.item)
	}
	return fits
}

// setEntries refuses a key that comes twice, as the compiler would.
func (r *run) setEntries(made reflect.Value, entries []interface{}, f *form) bool {
	made.Set(reflect.MakeMap(f.of))
	for _, it := range entries {
		if f.kind == setKind {
			made.SetMapIndex(r.argument(it, f.key), reflect.Zero(f.item.of))
		} else {
			pair := it.([]interface{})
			made.SetMapIndex(r.argument(pair[0], f.key), r.argument(pair[1], f.item))
		}
	}
	return made.Len() == len(entries)
}

func (r *run) setFields(made reflect.Value, fields []interface{}, f *form) bool {
	for _, it := range fields {
		pair := it.([]interface{})
		field, isFound := f.of.FieldByName(pair[0].(string))
		if !isFound || len(field.Index) > 1 || !r.set(made.Field(field.Index[0]), pair[1], f.fields[field.Index[0]]) {
			return false
		}
	}
	return true
}

// canEcho and isPredicate take the type of a function that has a result.
func canEcho(of reflect.Type) bool {
	return isPredicate(of) || of.NumIn() > 0 && of.In(0).AssignableTo(of.Out(0))
}

// A predicate echoes a number or a text as in other languages, by whether that is not zero.
func isPredicate(of reflect.Type) bool {
	return of.NumIn() > 0 && formOf(of.Out(0)).kind == boolKind &&
		(formOf(of.In(0)).kind == intKind || formOf(of.In(0)).kind == textKind)
}

// setCallback makes a function that fails by its error if it has one, and else by a panic.
func (r *run) setCallback(made reflect.Value, behaviour interface{}) bool {
	of := made.Type()
	results, hasError := resultsOf(of)
	tag, given := untagged(behaviour)
	switch {
	case of.IsVariadic() || len(results) > 1 || hasError && of.Out(len(results)) != errorType:
		return false
	case len(results) == 1 && tag == "gives":
		r.argument(given, results[0])
	case len(results) == 1 && behaviour == "echoes" && !canEcho(of):
		return false
	}
	made.Set(reflect.MakeFunc(of, func(arguments []reflect.Value) []reflect.Value {
		values := make([]reflect.Value, of.NumOut())
		for index := range values {
			values[index] = reflect.New(of.Out(index)).Elem()
		}
		switch {
		case behaviour == "throws" && hasError:
			values[len(results)].Set(reflect.ValueOf(errors.New(callbackFailure)))
		case behaviour == "throws":
			panic(callbackFailure)
		case len(results) == 1 && tag == "gives":
			values[0] = r.argument(given, results[0])
		case len(results) == 1 && isPredicate(of):
			values[0].SetBool(!arguments[0].IsZero())
		case len(results) == 1:
			values[0].Set(arguments[0])
		}
		return values
	}))
	return true
}
