package figure

import pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"

// MaxRows is the most rows in a figure.
const MaxRows = 100_000

// OfRows returns the figure of a sweep's rows, or of a search's.
func OfRows(rows []*pb.Row, o Options) (*Figure, error) {
	p, err := newPlan(rows, o)
	if err != nil {
		return nil, err
	}
	f := &Figure{paired: len(p.panels) > 0 && len(p.panels[len(p.panels)-1].rank) == 2}
	switch {
	case p.y != nil:
		p.drawHeatMaps(f)
	case p.result == histogram:
		p.drawHistograms(f)
	default:
		p.drawCurves(f)
	}
	p.noteSettings(f)
	return f, nil
}
