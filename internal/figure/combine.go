package figure

import (
	"strings"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Combine joins the rows of several files. Of a point that is in more than one, it keeps the rows with the most trials.
func Combine(files ...[]*pb.Row) (rows []*pb.Row) {
	if len(files) == 1 {
		return files[0]
	}
	parameters := columnsWhere(column.isParameter)
	key := func(row *pb.Row) string {
		texts := []string{row.GetSearch()}
		for _, c := range parameters {
			if !c.isFoundBy(row.GetSearch()) {
				texts = append(texts, c.text(row))
			}
		}
		return strings.Join(texts, "\x00")
	}
	type source struct {
		file   int
		trials uint64
	}
	best := map[string]source{}
	for i, file := range files {
		for _, row := range file {
			if k := key(row); row.GetTrials() > best[k].trials {
				best[k] = source{i, row.GetTrials()}
			}
		}
	}
	for i, file := range files {
		for _, row := range file {
			if b := best[key(row)]; b.file == i || b.trials == row.GetTrials() {
				rows = append(rows, row)
			}
		}
	}
	return rows
}
