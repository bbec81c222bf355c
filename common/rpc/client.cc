#include "common/rpc/client.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/support/sync_stream.h"

#include "common/rpc/wire.h"

namespace misa::rpc {
namespace {

constexpr std::string_view kRefusedWrite = "WRITE_REFUSED";

std::shared_ptr<grpc::Channel> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC would back off for up to two minutes, and a restarted service is back within a second.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 250);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // They would keep a copy of each upload's start.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

std::unique_ptr<grpc::ClientContext> MakeContext(const Call& call, const std::string& token) {
  auto context = call.server_context != nullptr
                     ? grpc::ClientContext::FromServerContext(*call.server_context)
                     : std::make_unique<grpc::ClientContext>();
  context->set_initial_metadata_corked(true);
  if (call.deadline != absl::InfiniteFuture()) {
    context->set_deadline(absl::ToChronoTime(call.deadline));
  }
  if (!token.empty()) context->AddMetadata(kAuthorizationHeader, "Bearer " + token);
  if (!call.request_id.empty()) context->AddMetadata(kRequestIdHeader, call.request_id);
  if (call.view.is_public) context->AddMetadata(kPrecisionHeader, "public");
  if (call.view.has_as_of()) {
    context->AddMetadata(
        kAsOfHeader, absl::FormatTime(absl::RFC3339_full, call.view.as_of, absl::UTCTimeZone()));
  }
  return context;
}

class GrpcClientStream final : public ClientStream {
 public:
  GrpcClientStream(const Call& call, const Method& method, const Client::Options& options,
                   grpc::Channel& channel)
      : options_(options),
        path_(PathOf(method)),
        context_(MakeContext(call, options.token)),
        stream_(Factory::Create(
            &channel, {path_.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, context_.get())),
        on_stop_(call.stop, [this] { context_->TryCancel(); }) {}

  ~GrpcClientStream() override {
    if (finished_) return;
    context_->TryCancel();
    Discard();
  }

  std::optional<std::string> Read() override { return ReadBytes(*stream_); }

  absl::Status Write(std::string message) override {
    started_ = true;
    if (stream_->Write(ToBuffer(std::move(message)))) return absl::OkStatus();
    return Error(absl::StatusCode::kAborted, kRefusedWrite, "The call has ended.");
  }

  void CloseWrites(std::optional<std::string> last) override {
    // The headers wait for the first message, so a call must send one, if only an empty one.
    if (last || !started_) {
      stream_->WriteLast(ToBuffer(std::move(last).value_or("")), {});
    } else {
      stream_->WritesDone();
    }
    started_ = true;
  }

  absl::Status Finish() override {
    finished_ = true;
    const grpc::Status status = stream_->Finish();
    if (status.ok()) return absl::OkStatus();
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    const std::string reason = FindHeader(context_->GetServerTrailingMetadata(), kReasonHeader);
    if (!reason.empty()) return Error(code, reason, status.error_message());
    // With no reason the error is gRPC's own, and names sockets rather than services.
    if (code == absl::StatusCode::kUnavailable) {
      return Error(code, "SERVICE_UNAVAILABLE", options_.unreachable);
    }
    return {code, status.error_message()};
  }

 private:
  using Factory = grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>;

  void Discard() {
    while (Read()) {
    }
    stream_->Finish();
  }

  const Client::Options& options_;
  const std::string path_;
  const std::unique_ptr<grpc::ClientContext> context_;
  const std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream_;
  const std::stop_callback<std::function<void()>> on_stop_;
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace

Client::Client(Options options)
    : options_(std::move(options)),
      api_(ApiOf(options_.service)),
      channel_(Connect(options_.address)) {
  if (options_.unreachable.empty()) {
    options_.unreachable =
        absl::StrCat("The ", options_.service, " service is not answering. Try again shortly.");
  }
}

std::unique_ptr<ClientStream> Client::Start(const Call& call, const Method& method) const {
  return std::make_unique<GrpcClientStream>(call, method, options_, *channel_);
}

absl::Status Client::Exchange(const Call& call, const Method& method,
                              const google::protobuf::Message& request,
                              google::protobuf::Message& response,
                              absl::FunctionRef<absl::Status()> on_response) const {
  const std::unique_ptr<ClientStream> stream = Start(call, method);
  stream->CloseWrites(request.SerializeAsString());
  return Collect(*stream, response, on_response);
}

absl::Status Client::CheckHealth() const {
  using grpc::health::v1::HealthCheckRequest;
  using grpc::health::v1::HealthCheckResponse;
  const Method& check =
      FindMethod<HealthCheckRequest, HealthCheckResponse>("grpc.health.v1.Health", Kind::kUnary);
  HealthCheckResponse response;
  return Exchange({.deadline = absl::Now() + absl::Seconds(1)}, check, HealthCheckRequest(),
                  response, [&] {
                    return response.status() == HealthCheckResponse::SERVING
                               ? absl::OkStatus()
                               : absl::UnavailableError(options_.unreachable);
                  });
}

bool Client::IsRefusedWrite(const absl::Status& status) {
  return ReasonOf(status) == kRefusedWrite;
}

absl::Status Client::Collect(ClientStream& stream, google::protobuf::Message& response,
                             absl::FunctionRef<absl::Status()> on_response) {
  while (const std::optional<std::string> bytes = stream.Read()) {
    ABSL_RETURN_IF_ERROR(Parse(*bytes, response));
    ABSL_RETURN_IF_ERROR(on_response());
  }
  return stream.Finish();
}

}  // namespace misa::rpc
