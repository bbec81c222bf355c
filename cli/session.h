#ifndef MISA_CLI_SESSION_H_
#define MISA_CLI_SESSION_H_

#include <string>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "misa/v1/catalog.pb.h"

namespace misa::cli {

// The flags that many commands share.
struct SharedFlags {
  std::string study;
  std::string as_of;
  bool is_public = false;
  bool json = false;
};

// One command's connection to the gateway.
struct Session {
  // An empty `address` is MISA_ADDRESS.
  static absl::StatusOr<Session> Open(const SharedFlags& flags, const std::string& address = "");

  // The study that --study names, or else the server's only one.
  absl::StatusOr<v1::Study> FindStudy() const;

  // A request for that study.
  template <typename Request>
  absl::StatusOr<Request> NewRequest() const {
    Request request;
    if (flags.study.empty()) {
      ABSL_ASSIGN_OR_RETURN(const v1::Study study, FindStudy());
      request.set_study(study.name());
    } else {
      request.set_study(flags.study);
    }
    return request;
  }

  // Calls a paged list to its end, and joins the pages.
  template <typename Response, typename Request>
  absl::StatusOr<Response> ListAll(const rpc::Client& client, Request request) const {
    Response all;
    request.set_page_size(1000);
    do {
      ABSL_ASSIGN_OR_RETURN(const Response page, client.Ask<Response>(call, request));
      all.MergeFrom(page);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    all.clear_next_page_token();
    return all;
  }

  // The service that owns a kind of model: "route" or "anomaly".
  const rpc::Client& OwnerOf(std::string_view kind) const {
    return kind == "anomaly" ? anomaly : route;
  }

  // Prints the response if --json was given, and otherwise the text.
  absl::Status Show(const google::protobuf::Message& response, const std::string& text) const;

  SharedFlags flags;
  rpc::Call call;
  rpc::Client ingestion;
  rpc::Client route;
  rpc::Client anomaly;
};

// A study's name, marked if it is simulated.
std::string Title(const v1::Study& study);

// OK if --yes was given, or if the user at the terminal agrees.
absl::Status Confirm(const std::string& question, bool yes);

}  // namespace misa::cli

#endif  // MISA_CLI_SESSION_H_
