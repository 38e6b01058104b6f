package learn

// These rules are not written yet.
var (
	Storkey Rule
	Margin  Rule
	Robust  Rule
)
