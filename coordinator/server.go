package coordinator

import (
	"context"
	"runtime/debug"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	grpccredentials "google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"

	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/hopsweep/hopsweep/internal/credentials"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func (c *Coordinator) newServer(g guard) *grpc.Server {
	server := grpc.NewServer(
		grpc.Creds(grpccredentials.NewTLS(c.authority.TLS())),
		grpc.ConnectionTimeout(2*credentials.PingEvery),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 2 * credentials.PingEvery, Timeout: 2 * credentials.PingEvery}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: credentials.PingEvery / 2, PermitWithoutStream: true}),
		grpc.MaxConcurrentStreams(100),
		grpc.MaxHeaderListSize(16<<10),
		// Fixed windows spare the pings with which gRPC would measure each connection.
		grpc.StaticStreamWindowSize(1<<20), grpc.StaticConnWindowSize(1<<20),
		grpc.WaitForHandlers(true),
		grpc.InTapHandle(func(ctx context.Context, call *tap.Info) (context.Context, error) { // before any message is read
			return ctx, g.admit(call.Header.Get("authorization"), rolesFor(call.FullMethodName))
		}),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
			defer c.survive(&err)
			return handle(ctx, request)
		}),
		grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
			defer c.survive(&err)
			return handle(service, stream)
		}),
	)
	pb.RegisterSweepServiceServer(server, c)
	pb.RegisterWorkServiceServer(server, c)
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	grpc_reflection_v1.RegisterServerReflectionServer(server, reflection.NewServerV1(reflection.ServerOptions{Services: server, DescriptorResolver: commented{}}))
	return server
}

// survive turns a handler's panic, which would end the process, into its error.
func (c *Coordinator) survive(err *error) {
	if reason := recover(); reason != nil {
		c.log.Error("a call panicked", "reason", reason, "stack", string(debug.Stack()))
		*err = status.Error(codes.Internal, "the coordinator met a bug, which its log describes")
	}
}

// commented finds descriptors with their comments, where it has them.
type commented struct{}

func (commented) FindFileByPath(path string) (protoreflect.FileDescriptor, error) {
	if file, err := pb.Commented().FindFileByPath(path); err == nil {
		return file, nil
	}
	return protoregistry.GlobalFiles.FindFileByPath(path)
}

func (commented) FindDescriptorByName(name protoreflect.FullName) (protoreflect.Descriptor, error) {
	if descriptor, err := pb.Commented().FindDescriptorByName(name); err == nil {
		return descriptor, nil
	}
	return protoregistry.GlobalFiles.FindDescriptorByName(name)
}
