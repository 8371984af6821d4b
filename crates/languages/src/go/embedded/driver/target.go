package driver

// Function is a function or a method expression, with the names of its parameters.
type Function struct {
	Name       string
	Value      interface{}
	Parameters []string
	// Code is its name with any type arguments.
	Code string
}

// Target is the type under test.
type Target struct {
	// Type is a nil pointer to it, unless Maker names the function that makes it.
	Type  interface{}
	Maker string
	// Name is as code in its package writes it, with any type arguments.
	Name, PackageName, PackagePath string
	// Functions are those that may make one.
	Functions []Function
	// Unexported are the methods that reflection does not see.
	Unexported []Function
	// Expressions go by the model's names. Each takes the object, an Emit and the input's arguments,
	// and gives Values. Construct takes only an Emit.
	Expressions []Function
	Construct   interface{}
	// HasServer is set where a server runs beside it, so that time must really pass.
	HasServer bool
	// Isolation is "always", "never", or empty for where the variables cannot be restored.
	Isolation string
	// BeforeTest tells the runtime of mutation that a test starts.
	BeforeTest func()
}

var target Target

// Aim sets the type under test.
func Aim(aimed Target) {
	target = aimed
}
