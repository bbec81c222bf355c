#include "common/rpc/server.h"

#include <deque>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/method_handler.h"
#include "grpcpp/support/sync_stream.h"

#include "common/rpc/wire.h"

namespace misa::rpc {
namespace {

using GrpcStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// A status travels in a header, and clients drop calls whose headers pass 8 KiB.
constexpr size_t kMaxErrorBytes = 1024;

grpc::Status ToGrpc(const absl::Status& status) {
  std::string_view message = status.message();
  size_t length = std::min(message.size(), kMaxErrorBytes);
  while (length > 0 && length < message.size() && (message[length] & 0xC0) == 0x80) --length;
  return {static_cast<grpc::StatusCode>(status.code()), std::string(message.substr(0, length))};
}

// `peer` is such as "ipv4:127.0.0.1:40312", "ipv6:%5B::1%5D:40312" or "unix:".
bool IsOnThisMachine(std::string_view peer) {
  if (peer.starts_with("unix:")) return true;
  const size_t start = peer.find(':') + 1;
  return IsLoopback(absl::StrReplaceAll(peer.substr(start, peer.rfind(':') - start),
                                        {{"%5B", ""}, {"%5D", ""}, {"[", ""}, {"]", ""}}));
}

class ServerStream final : public ByteStream {
 public:
  ServerStream(GrpcStream& stream, const Method& method)
      : stream_(stream), replies_once_(!method.server_streaming()) {}

  std::optional<std::string> Read() override { return ReadBytes(stream_); }

  absl::Status Write(std::string message) override {
    if (replies_once_) {
      only_reply_ = ToBuffer(std::move(message));
    } else if (!stream_.Write(ToBuffer(std::move(message)))) {
      return absl::CancelledError("The caller has gone.");
    }
    return absl::OkStatus();
  }

  // Lets a lone reply leave in one packet with the status.
  void Flush() {
    if (only_reply_.Valid()) stream_.WriteLast(only_reply_, {});
  }

 private:
  GrpcStream& stream_;
  const bool replies_once_;
  grpc::ByteBuffer only_reply_;
};

// One proto service, registered with the calls that gRPC's generated code makes. On the wire every
// kind of method is a two-way stream.
class ByteService final : public grpc::Service {
 public:
  using Serve = std::function<grpc::Status(grpc::ServerContext&, GrpcStream&)>;

  void Add(const Method& method, Serve serve) {
    using Streaming =
        grpc::internal::BidiStreamingHandler<ByteService, grpc::ByteBuffer, grpc::ByteBuffer>;
    AddMethod(new grpc::internal::RpcServiceMethod(
        paths_.emplace_back(PathOf(method)).c_str(), grpc::internal::RpcMethod::BIDI_STREAMING,
        new Streaming(
            [serve = std::move(serve)](ByteService*, grpc::ServerContext* context,
                                       GrpcStream* stream) { return serve(*context, *stream); },
            this)));
  }

 private:
  std::deque<std::string> paths_;  // gRPC keeps pointers to these.
};

class GrpcServer final : public Server {
 public:
  explicit GrpcServer(Options options) : options_(std::move(options)) {}
  ~GrpcServer() override { GrpcServer::Drain(absl::Now()); }

  absl::Status Listen(const Router& router) {
    for (const Router::Binding& binding : router.bindings()) {
      services_[binding.method->service()->full_name()].Add(
          *binding.method, std::bind_front(&GrpcServer::Serve, this, binding));
    }
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(options_.address, grpc::InsecureServerCredentials());
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // A second MISA must fail to bind.
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(options_.max_concurrent_calls));
    // Threads beyond this many end after each call, and starting one costs more than a small call.
    builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 64);
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return FailedPrecondition("CANNOT_LISTEN", absl::StrCat("Cannot listen on ", options_.address,
                                                              ". Is another program using it?"));
    }
    for (const auto& [name, service] : services_) {
      server_->GetHealthCheckService()->SetServingStatus(std::string(name), true);
    }
    return absl::OkStatus();
  }

  void Drain(absl::Time deadline) override {
    if (server_ == nullptr) return;
    server_->GetHealthCheckService()->Shutdown();
    draining_.request_stop();
    server_->Shutdown(absl::ToChronoTime(deadline));
    server_.reset();
  }

 private:
  grpc::Status Serve(const Router::Binding& binding, grpc::ServerContext& context,
                     GrpcStream& grpc_stream) const {
    const HeaderLookup header = std::bind_front(FindHeader, std::cref(context.client_metadata()));
    const bool has_deadline = context.deadline() != std::chrono::system_clock::time_point::max();
    Call call{
        .request_id = ReadRequestId(header),
        .deadline = has_deadline ? absl::FromChrono(context.deadline()) : absl::InfiniteFuture(),
        .draining = draining_.get_token(),
        .caller_left = [&context] { return context.IsCancelled(); },
        .server_context = &context};
    CallRecord record(*binding.method, "grpc", call.request_id);
    ServerStream stream(grpc_stream, *binding.method);

    const Caller caller{ReadToken(header), IsOnThisMachine(context.peer())};
    absl::Status status = Admit(options_.gate, caller, *binding.method, header, call);
    if (status.ok()) status = binding.handler(call, stream);

    context.AddTrailingMetadata(kRequestIdHeader, call.request_id);
    if (status.ok()) {
      stream.Flush();
    } else {
      context.AddTrailingMetadata(kReasonHeader, ReasonOf(status));
    }
    record.set_outcome(status);
    return ToGrpc(status);
  }

  const Options options_;
  std::stop_source draining_;
  std::map<std::string_view, ByteService> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const Router& router, Options options) {
  auto server = std::make_unique<GrpcServer>(std::move(options));
  ABSL_RETURN_IF_ERROR(server->Listen(router));
  return server;
}

}  // namespace misa::rpc
