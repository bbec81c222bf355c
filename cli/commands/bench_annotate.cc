#include <algorithm>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "google/protobuf/struct.pb.h"

#include "cli/commands/layers.h"
#include "cli/up/demo.h"
#include "cli/up/supervisor.h"
#include "common/base/stop_signal.h"
#include "common/console/format.h"
#include "misa/v1/layers.pb.h"

namespace misa::cli {
namespace {

constexpr int kLeastFixesPerBird = 6000;

// With standard output turned into standard error, which keeps --json clean.
absl::Status LoadBirdsAndLayers(Session session, int fix_count) {
  const absl::Cleanup restore = [out = std::cout.rdbuf(std::cerr.rdbuf())] {
    std::cout.rdbuf(out);
  };
  session.flags.json = false;
  ABSL_RETURN_IF_ERROR(ImportDemo(session, {.animal_count = fix_count / kLeastFixesPerBird + 1}));
  return AddDemoLayers(session);
}

}  // namespace

absl::Status BenchAnnotate(const SharedFlags& shared, int fix_count) {
  const StopSignal signal;  // So that Ctrl-C still removes the data.
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory data, TemporaryDirectory::Create());
  const Supervisor::Options options = {
      .data_directory = data.path(), .http_port = 0, .grpc_port = 0, .services = {"habitat"}};
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<Supervisor> mesh, Supervisor::Start(options));
  ABSL_ASSIGN_OR_RETURN(Session session, Session::Open({.study = "bench", .json = shared.json},
                                                       mesh->grpc_address()));
  session.call.stop = signal.token();
  ABSL_RETURN_IF_ERROR(LoadBirdsAndLayers(session, fix_count));

  v1::AnnotateFixesRequest request;
  request.set_study(session.flags.study);
  int64_t row_count = -1;  // The header is none.
  const absl::Time start = absl::Now();
  ABSL_RETURN_IF_ERROR(session.habitat.Stream<v1::AnnotateFixesResponse>(
      session.call, request, [&](const v1::AnnotateFixesResponse& piece) {
        row_count += std::ranges::count(piece.data(), '\n');
        return absl::OkStatus();
      }));
  const double seconds = absl::ToDoubleSeconds(absl::Now() - start);

  google::protobuf::Struct report;
  (*report.mutable_fields())["fix_count"].set_number_value(row_count);
  (*report.mutable_fields())["seconds"].set_number_value(seconds);
  return session.Show(report, absl::StrFormat("Annotated %s from five layers in %.2f s.",
                                              console::Count(row_count, "fix"), seconds));
}

}  // namespace misa::cli
