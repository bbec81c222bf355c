#ifndef MISA_CLI_UP_SUPERVISOR_H_
#define MISA_CLI_UP_SUPERVISOR_H_

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/time.h"

#include "cli/up/llama_server.h"
#include "cli/up/process.h"
#include "common/base/files.h"
#include "common/base/status.h"

namespace misa::cli {

// Runs the mesh on this machine: each service as a child process, joined by Unix sockets in a
// private directory. It restarts any that dies. Destroying it drains them, from the gateway down.
class Supervisor {
 public:
  struct Options {
    std::filesystem::path data_directory;
    std::string database_url;  // Empty for SQLite.
    std::string host = "127.0.0.1";
    int http_port = 8080;  // For either port, 0 takes a free one.
    int grpc_port = 50051;
    std::vector<std::string> services;  // Empty for all. The gateway and ingestion always run.
    ModelFlags models;
    std::stop_token give_up;  // Ends the wait for a model, whose download has no time limit.
  };

  // Returns once every service is serving, or with an error as soon as one cannot start.
  static absl::StatusOr<std::unique_ptr<Supervisor>> Start(const Options& options);

  // Where this process and its children find the gateway. It needs no certificate to be trusted.
  const std::string& grpc_address() const { return grpc_address_; }

  // Where other clients on this machine do.
  const std::string& announced_address() const { return announced_address_; }
  const std::string& http_url() const { return http_url_; }

  bool Runs(std::string_view service) const;

 private:
  struct Child {
    std::string name;
    std::string address;  // For checking its health.
    Environment environment;
    std::optional<Process> process;
    absl::Time start_time;  // When it last started, or is next to.
    absl::Duration restart_delay;
    std::optional<LlamaServer> llama;  // Set if it is one, and no service.
  };

  Supervisor(std::optional<FileLock> lock, TemporaryDirectory sockets)
      : lock_(std::move(lock)), sockets_(std::move(sockets)) {}

  absl::Status Plan(const Options& options);
  absl::Status PlanModels(const ModelFlags& flags);
  void Supervise(const std::stop_token& stop, const std::stop_token& give_up,
                 std::promise<absl::Status> started);
  static absl::Status Launch(Child& child);
  static absl::Status WaitUntilServing(Child& child);
  static absl::Status WaitUntilLoaded(Child& child, const std::stop_token& give_up);
  static void KeepAlive(Child& child);
  static void Stop(Child& child);

  const std::optional<FileLock> lock_;
  const TemporaryDirectory sockets_;
  std::string grpc_address_;
  std::string announced_address_;
  std::string http_url_;
  std::vector<Child> children_;  // From the bottom up. Their processes are the thread's alone.
  std::jthread thread_;
};

}  // namespace misa::cli

#endif  // MISA_CLI_UP_SUPERVISOR_H_
