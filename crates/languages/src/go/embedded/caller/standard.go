package driver

import (
	"bytes"
	"context"
	"errors"
	"math/big"
	"reflect"
	"strings"
	"time"
)

// predeclared has a value of each type that needs no declaration.
var predeclared = []interface{}{
	false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	float32(0), 0.0, []byte{}, []int{}, []string{}, []interface{}{}, map[string]interface{}{}, map[interface{}]interface{}{},
}

// standardTexts show all of a value. The code does the same in a test.
var standardTexts = map[reflect.Type]struct {
	code string
	show func(interface{}) string
}{
	reflect.TypeOf(time.Time{}):  {"$r.Format(`time`RFC3339Nano)", func(it interface{}) string { return it.(time.Time).Format(time.RFC3339Nano) }},
	reflect.TypeOf(&big.Int{}):   {"$r.String()", func(it interface{}) string { return it.(*big.Int).String() }},
	reflect.TypeOf(&big.Rat{}):   {"$r.String()", func(it interface{}) string { return it.(*big.Rat).String() }},
	reflect.TypeOf(&big.Float{}): {"$r.Text('g', -1)", func(it interface{}) string { return it.(*big.Float).Text('g', -1) }},
}

// standardMakers give the values of Go's library that parameters often need.
func standardMakers() []*callable {
	free := func(name string) input { return input{Parameter: Parameter{Name: name}} }
	within := func(name string, least, most int64) input {
		return input{Parameter: Parameter{Name: name}, bounds: []data{least, most}}
	}
	maker := func(code string, function interface{}, inputs ...input) *callable {
		made := ofFunction("", code, reflect.ValueOf(function), nil)
		for place, it := range inputs {
			made.inputs[place].Parameter, made.inputs[place].bounds = it.Parameter, it.bounds
		}
		made.results, made.hasError = []*form{formOf(reflect.TypeOf(function).Out(0))}, false
		made.usage, made.isSupplied = asConstructor, true
		made.name, made.owner = made.gives().name, made.gives().name
		return made
	}
	instant := func(seconds int64) time.Time { return time.Unix(seconds, 0).UTC() }
	date := func(year int, month time.Month, day int) time.Time {
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	shifted := func(value int64, bits uint) *big.Int { return new(big.Int).Lsh(big.NewInt(value), bits) }
	return []*callable{
		maker("`time`Unix($0, 0).UTC()", instant, within("seconds", -1e10, 1e10)),
		maker("`time`Date($0, $1, $2, 0, 0, 0, 0, `time`UTC)", date,
			within("year", 1970, 2100), within("month", 1, 12), within("day", 1, 31)),
		maker("`math/big`NewInt($0)", big.NewInt, free("value")),
		maker("new(`math/big`Int).Lsh(`math/big`NewInt($0), $1)", shifted, free("value"), within("bits", 0, 128)),
		maker("`math/big`NewRat($0, $1)", big.NewRat, free("numerator"), within("denominator", 1, 1000)),
		maker("`math/big`NewFloat($0)", big.NewFloat, free("value")),
		maker("`strings`NewReader($0)", strings.NewReader, free("text")),
		maker("`bytes`NewBufferString($0)", bytes.NewBufferString, free("text")),
		maker("`context`Background()", context.Background),
		maker("`errors`New($0)", errors.New, free("message")),
	}
}
