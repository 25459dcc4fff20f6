package doctor

// The former names, until their callers use the new ones.
type (
	Patient   = Subject
	Treatment = Plan
)
