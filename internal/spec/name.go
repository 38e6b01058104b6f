package spec

import "strings"

var underscores = strings.NewReplacer("-", "_", " ", "_")

// FieldName returns the field or column that a user means by a name such as "Max-Steps". It undoes [FlagName].
func FieldName(typed string) string {
	return underscores.Replace(strings.ToLower(strings.TrimSpace(typed)))
}
