package driver

import (
	"fmt"
	"reflect"
	"sort"
	"strings"
)

// catalogue is what is under test, with the helpers that it needs.
type catalogue struct {
	callables  []*callable
	passedOver []data
}

func makeCatalogue() *catalogue {
	made := &catalogue{}
	for _, it := range predeclared {
		formOf(reflect.TypeOf(it))
	}
	// The order of packages' init functions may change with their imports.
	sort.SliceStable(offers, func(a, b int) bool { return offers[a].packagePath < offers[b].packagePath })
	made.addOffers()
	made.callables = append(made.callables, standardMakers()...)
	made.addMembers()
	made.keepFeasible()
	made.keepUseful()
	return made
}

func (c *catalogue) passOver(name, why string) {
	c.passedOver = append(c.passedOver, []string{name, why})
}

func (c *catalogue) addOffers() {
	var declared []*class
	for _, it := range offers {
		if it.Type == nil {
			continue
		}
		of := formOf(reflect.TypeOf(it.Type).Elem())
		if own := classOf(of); own != nil {
			own.isTested = it.IsTested
			declared = append(declared, own)
		} else {
			c.addValueType(of.of)
		}
	}
	for _, it := range offers {
		if it.Function != nil {
			name := strings.SplitN(it.Name, "[", 2)[0]
			made := ofFunction(name, qualified(it.packagePath, it.Name+"($*)"), reflect.ValueOf(it.Function), it.Parameters)
			made.isTested = it.IsTested
			c.callables = append(c.callables, made)
		}
	}
	c.findConstructors()
	for _, own := range declared {
		if literal := literalOf(own); literal != nil && c.needsLiteral(own) {
			c.callables = append(c.callables, literal)
		}
	}
}

func (c *catalogue) addValueType(of reflect.Type) {
	c.callables = append(c.callables, methodsOfValue(of)...)
	for index := 0; index < reflect.PtrTo(of).NumMethod(); index++ {
		name := reflect.PtrTo(of).Method(index).Name
		declared := declarationOf(of, name, 0)
		if _, isOfValue := of.MethodByName(name); !isOfValue && declared != nil && declared.IsTested {
			c.passOver(plainName(of)+"."+name, "it needs a pointer to a constant's value")
		}
	}
}

// findConstructors takes New and NewCart for a Cart, and another New… only if it has neither.
func (c *catalogue) findConstructors() {
	hasUsual := map[*class]bool{}
	for _, isUsual := range [...]bool{true, false} {
		for _, it := range c.callables {
			made := it.gives()
			if made == nil || it.owner != "" || !strings.HasPrefix(it.name, "New") || !it.makesAfresh(made) {
				continue
			}
			if isUsual && (it.name == "New" || it.name == "New"+plainName(made.of)) || !isUsual && !hasUsual[made] {
				it.usage, it.owner, hasUsual[made] = asConstructor, made.name, isUsual
			}
		}
	}
}

// needsLiteral is false for a type that its package makes, since its zero value may be of no use.
func (c *catalogue) needsLiteral(own *class) bool {
	isOpen := own.of.Kind() == reflect.Struct && len(openFields(own.of)) == own.of.NumField()
	for _, it := range c.callables {
		if it.makesAfresh(own) && (!isOpen || it.usage == asConstructor) {
			return false
		}
	}
	return own.of.Kind() != reflect.Func || own.of.NumMethod() > 0
}

// addMembers goes on until the results of all members are of known classes.
func (c *catalogue) addMembers() {
	for _, it := range c.callables {
		it.gives()
	}
	for next := 0; next < len(classes); next++ {
		for _, it := range membersOf(classes[next]) {
			it.gives()
			c.callables = append(c.callables, it)
		}
	}
}

// obstacle says why it cannot be called with the classes that can be made so far.
func (c *callable) obstacle() string {
	if c.receiver != nil && !c.receiver.isMade {
		return fmt.Sprintf("nothing that can be called gives a `%s`", c.receiver.name)
	}
	for _, it := range c.inputs {
		if !c.isLiteral && c.sortOf(it) == nil {
			return fmt.Sprintf("no `%s` can be made for its parameter `%s`", it.form.of, it.Name)
		}
	}
	return ""
}

func (c *catalogue) keepFeasible() {
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, it := range c.callables {
			if made := it.gives(); made != nil && !made.isMade && it.obstacle() == "" {
				made.isMade, hasGrown = true, true
			}
		}
	}
	var kept []*callable
	for _, it := range c.callables {
		if why := it.obstacle(); why == "" {
			var inputs []input
			for _, own := range it.inputs {
				if it.sortOf(own) != nil {
					inputs = append(inputs, own)
				}
			}
			it.inputs, kept = inputs, append(kept, it)
		} else if it.isTested && !it.isSupplied {
			c.passOver(it.title(), why)
		}
	}
	c.callables = kept
}

// uses are the parts that classes play for the callables that are kept.
type uses struct {
	// An object of a needed class must be made, and one of a given class looked at.
	needed, given map[*class]bool
	// Any method of a driven class may prepare a test. Behind a shown interface is code under test.
	driven, shown map[*class]bool
}

func (c *catalogue) keepUseful() {
	used := uses{map[*class]bool{}, map[*class]bool{}, map[*class]bool{}, map[*class]bool{}}
	hasMaker, isKept := map[*class]bool{}, map[*callable]bool{}
	for _, it := range c.callables {
		hasMaker[it.gives()] = hasMaker[it.gives()] || it.receiver == nil && it.makesAfresh(it.gives())
	}
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, it := range c.callables {
			made := it.gives()
			becomesTested := used.shown[it.receiver] && !it.isTested
			makes := used.needed[made] && it.makesAfresh(made) && (it.receiver == nil || !hasMaker[made])
			shows := used.given[it.receiver] && len(it.results) > 0 && (len(it.inputs) == 0 || it.isSupplied)
			if becomesTested || !isKept[it] && (it.isTested || makes || shows || used.driven[it.receiver]) {
				it.isTested = it.isTested || becomesTested
				isKept[it], hasGrown = true, true
				used.add(it)
			}
		}
	}
	var kept []*callable
	for _, it := range c.callables {
		if isKept[it] {
			kept = append(kept, it)
		}
	}
	c.callables = kept
}

func (u uses) add(kept *callable) {
	if kept.receiver != nil && kept.isTested {
		u.needed[kept.receiver], u.driven[kept.receiver] = true, true
	} else if kept.receiver != nil && !u.given[kept.receiver] {
		u.needed[kept.receiver] = true
	}
	if made := kept.gives(); made != nil {
		u.given[made] = true
		u.shown[made] = u.shown[made] || kept.isTested && made.of.Kind() == reflect.Interface
	}
	for _, it := range kept.inputs {
		u.need(it.form, 0)
	}
}

func (u uses) need(f *form, depth int) {
	if f == nil || f.isPlain || depth > maxDepth {
		return
	}
	if f.kind == objectKind || f.kind == functionKind {
		for _, it := range classesFor(f) {
			u.needed[it] = true
		}
	}
	if f.kind == functionKind && f.of.NumOut() > 0 {
		u.need(formOf(f.of.Out(0)), depth+1)
	}
	u.need(f.key, depth+1)
	u.need(f.item, depth+1)
}

func (c *catalogue) listing(notes verbatim) object {
	var callables []data
	for _, it := range c.callables {
		callables = append(callables, it.listing())
	}
	// The note on a function's type may bring further forms.
	var types object
	for isNoted := map[*form]bool{}; len(isNoted) < len(forms); {
		for _, it := range forms {
			if !isNoted[it] {
				isNoted[it], types = true, append(types, entry{it.name, it.note()})
			}
		}
	}
	return object{
		{"callables", callables},
		{"passed_over", c.passedOver},
		{"notes", object{{"project", notes}, {"types", types}}},
	}
}
