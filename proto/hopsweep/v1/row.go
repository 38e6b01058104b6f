package hopsweepv1

import (
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Text returns the value of a column as a grid would spell it, or "" if the row has none.
func (x *Row) Text(column string) string {
	message := x.ProtoReflect()
	switch field := message.Descriptor().Fields().ByName(protoreflect.Name(column)); {
	case field == nil || !message.Has(field):
		return ""
	case field.Kind() == protoreflect.DoubleKind:
		return strconv.FormatFloat(message.Get(field).Float(), 'f', -1, 64)
	default:
		return message.Get(field).String()
	}
}
