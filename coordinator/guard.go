package coordinator

import (
	"slices"
	"strings"

	"golang.org/x/time/rate"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/internal/credentials"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const callsPerSecond = 1000 // for each role

// A guard stands before both the API and the page.
type guard struct {
	authority *credentials.Authority
	limiters  map[credentials.Role]*rate.Limiter
}

func newGuard(authority *credentials.Authority) guard {
	g := guard{authority, map[credentials.Role]*rate.Limiter{}}
	for _, role := range credentials.Roles {
		g.limiters[role] = rate.NewLimiter(callsPerSecond, 2*callsPerSecond)
	}
	return g
}

var readers = []credentials.Role{credentials.Admin, credentials.Reader}

var readingMethods = []string{
	pb.SweepService_GetSweep_FullMethodName, pb.SweepService_ListSweeps_FullMethodName, pb.SweepService_WatchSweep_FullMethodName,
	pb.SweepService_GetResults_FullMethodName, pb.SweepService_ListWorkers_FullMethodName,
}

func rolesFor(method string) []credentials.Role {
	switch {
	case method == pb.WorkService_Work_FullMethodName:
		return []credentials.Role{credentials.Worker}
	case slices.Contains(readingMethods, method) || strings.HasPrefix(method, "/grpc."): // health and reflection
		return readers
	}
	return []credentials.Role{credentials.Admin}
}

// admit decides on a call from its authorization headers.
func (g guard) admit(headers []string, allowed []credentials.Role) error {
	if len(headers) != 1 || !strings.HasPrefix(strings.ToLower(headers[0]), "bearer ") {
		return status.Error(codes.Unauthenticated, `the call has no token: send the header "authorization: Bearer" with the text of a token file`)
	}
	switch role, ok := g.authority.RoleOf(headers[0][len("bearer "):]); {
	case !ok:
		return status.Error(codes.Unauthenticated, "the token is not this coordinator's, or has been replaced: copy it again from the data directory")
	case !slices.Contains(allowed, role):
		return status.Errorf(codes.PermissionDenied, "the %s token cannot do this: use %s.token", role, allowed[len(allowed)-1])
	case !g.limiters[role].Allow():
		return status.Errorf(codes.ResourceExhausted, "the %s token may make %d calls a second: slow down", role, callsPerSecond)
	}
	return nil
}
