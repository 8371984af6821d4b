package driver

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"
)

// argumentsFor converts the model's values, and adds what the driver supplies. The constructor's own
// values have no shapes.
func (s *subject) argumentsFor(m *member, values []interface{}, shapes []*shape) []reflect.Value {
	arguments := make([]reflect.Value, len(m.in))
	next := 0
	take := func(of reflect.Type) reflect.Value {
		form := anyShape
		if next < len(shapes) {
			form = shapes[next]
		}
		next++
		converted, fits := s.convert(values[next-1], form, of)
		if !fits {
			shown, _ := json.Marshal(values[next-1])
			refuse("`%s` cannot take %s as a `%s`", m.signature(), shown, of)
		}
		return converted
	}
	for index, of := range m.in {
		switch isRest := m.isVariadic && index == len(m.in)-1; {
		case isRest && !isWholeRest(values[next:], of):
			arguments[index] = reflect.Zero(of)
			for next < len(values) {
				arguments[index] = reflect.Append(arguments[index], take(of.Elem()))
			}
		case isSupplied(of, m.constructs()) && index < len(m.names):
			arguments[index] = s.supply(of, m.names[index])
		case isSupplied(of, m.constructs()):
			arguments[index] = s.supply(of, "")
		default:
			arguments[index] = take(of)
		}
	}
	return arguments
}

// isWholeRest tells whether one list holds all the further arguments.
func isWholeRest(values []interface{}, rest reflect.Type) bool {
	if len(values) != 1 || rest.Elem().Kind() == reflect.Slice {
		return false
	}
	_, isList := values[0].([]interface{})
	return isList
}

// convert makes a value of this type from JSON.
func (s *subject) convert(value interface{}, form *shape, of reflect.Type) (reflect.Value, bool) {
	made := reflect.New(of).Elem()
	if value == nil {
		return made, of.Kind() >= reflect.Chan && of.Kind() <= reflect.Slice
	}
	if form.isHandle() {
		if original, isKnown := s.handles.original(value); isKnown && original.Type().AssignableTo(of) {
			made.Set(original)
			return made, true
		}
	}
	if items, isList := value.([]interface{}); isList && objectType(of) == s.class.of && !form.isMap() {
		if collector := s.class.collector(); collector != nil && collector.callee != "" {
			return s.collect(collector, items, form, of)
		}
	}
	switch of.Kind() {
	case reflect.Ptr:
		inner, fits := s.convert(value, form, of.Elem())
		return addressable(inner).Addr().Convert(of), fits
	case reflect.Interface:
		inner, fits := s.convert(value, form, naturalType(value, form))
		if fits = fits && inner.Type().Implements(of); fits {
			made.Set(inner)
		}
		return made, fits
	}
	switch it := value.(type) {
	case bool:
		return made, setBool(made, it)
	case json.Number:
		return made, setNumber(made, it)
	case string:
		return made, setText(made, it, form)
	case []interface{}:
		return made, s.setItems(made, it, form)
	case map[string]interface{}:
		return made, s.setEntries(made, it, form)
	}
	return made, false
}

func (s *subject) collect(collector *member, items []interface{}, form *shape, of reflect.Type) (reflect.Value, bool) {
	results, raised := s.invoke(collector, []interface{}{items}, []*shape{form})
	if raised != nil {
		panic(raised.text)
	}
	made := s.class.adopt(results[0], collector)
	if of != made.Type() {
		return made.Elem(), true
	}
	return made, true
}

// naturalType is the type that a value has where any would do.
func naturalType(value interface{}, form *shape) reflect.Type {
	if number, isNumber := value.(json.Number); isNumber {
		if _, err := number.Int64(); err != nil || form.Kind == "real" {
			return reflect.TypeOf(0.0)
		}
		return reflect.TypeOf(0)
	}
	return reflect.TypeOf(value)
}

func setBool(made reflect.Value, value bool) bool {
	if made.Kind() == reflect.Bool {
		made.SetBool(value)
		return true
	} else if value {
		return isInteger(made.Type()) && setNumber(made, "1")
	}
	return isInteger(made.Type())
}

func setNumber(made reflect.Value, number json.Number) bool {
	whole, notWhole := number.Int64()
	real, _ := number.Float64()
	switch {
	case made.Type() == durationType && notWhole != nil:
		made.SetInt(int64(real * float64(time.Millisecond)))
	case made.Type() == durationType:
		made.SetInt(whole * int64(time.Millisecond))
		return made.Int()/int64(time.Millisecond) == whole
	case made.CanFloat():
		made.SetFloat(real)
	case made.CanInt() && notWhole == nil && !made.OverflowInt(whole):
		made.SetInt(whole)
	case made.CanUint() && notWhole == nil && whole >= 0 && !made.OverflowUint(uint64(whole)):
		made.SetUint(uint64(whole))
	default:
		return false
	}
	return true
}

func setText(made reflect.Value, text string, form *shape) bool {
	of := made.Type()
	if of.Kind() != reflect.String || form.Enumeration != nil {
		if found := constantNamed(of, text); found != nil {
			made.Set(found.value)
			return true
		}
	}
	reader, canRead := made.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case of.Kind() == reflect.String:
		made.SetString(text)
		return true
	case canRead:
		return reader.UnmarshalText([]byte(text)) == nil
	case of == durationType:
		span, err := time.ParseDuration(text)
		made.SetInt(int64(span))
		return err == nil
	case of.Kind() == reflect.Slice && of.Elem().Kind() == reflect.Uint8:
		made.SetBytes([]byte(text))
		return true
	case enums[of] != nil:
		return false
	}
	for position, name := range form.Enumeration {
		if name == text {
			return isInteger(of) && setNumber(made, json.Number(strconv.Itoa(position)))
		}
	}
	letter, width := utf8.DecodeRuneInString(text)
	isLetter := of.Kind() == reflect.Int32 || of.Kind() == reflect.Uint8
	return isLetter && width > 0 && width == len(text) && setNumber(made, json.Number(fmt.Sprint(letter)))
}
